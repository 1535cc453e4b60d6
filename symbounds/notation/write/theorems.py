"""A bound in words: hypotheses, conclusion, and the meaning of its symbols."""

import re
from collections.abc import Callable, Iterator, Sequence

from symbounds.expr.trees import names_in
from symbounds.model.setting import Assumption, Risk, Sense, Side
from symbounds.notation.write.guarantee import Guarantee
from symbounds.notation.write.text import confidence
from symbounds.symbols import Parameter, delta, parameter

# In the sentences below, maths stands between dollar signs, as templates of ``notations``.
_EVERY_HYPOTHESIS = "for every $#h$ in the class"
#: What a claim ranges over, by the quantity's key.
_RANGES = {
    **dict.fromkeys(
        ("gap", "abs_gap", "margin_gap", "hinge_gap", "logistic_gap"), _EVERY_HYPOTHESIS
    ),
    "gibbs_gap": "for every posterior $#h$",
    "anytime_gap": "for every $#N$ at once",
}
_LOSSES = ("$#R$ is the risk of $#h$", "$#T$ is its mean loss on the sample")
_OUTPUT = ("$#R$ is the risk of the output $#h$", "$#*$ is the least risk in the domain")
#: What the symbols of a left side mean.
_GLOSSES = {
    "margin_gap": ("$#R$ is the 0-1 risk of $#h$", "$#T$ is its training loss"),
    "gibbs_gap": (
        "$#R$ is the mean risk of a hypothesis drawn from $#h$",
        "$#T$ is its mean loss on the sample",
    ),
    "expected abs_gap": _LOSSES,
    "excess_risk": _OUTPUT,
    "expected excess_risk": _OUTPUT,
    "expected neighbor_excess": (
        "$#R$ is the risk of the nearest-neighbour rule $#h$",
        "$#*$ is the Bayes risk",
    ),
    "expected worst_risk": ("$#R$ is the risk of any learner's output on its worst target",),
    "deviation": ("$f$ is the function's value on the sample",),
    "cdf_error": ("$F$ is the distribution function", "$F_#N$ is the empirical one"),
}
_DEFINITIONS = {
    "kl": r"$\operatorname{kl}(q \,\|\, p) = q LOG\frac{q}{p} + (1 - q) LOG\frac{1 - q}{1 - p}$",
    "kl_inverse": (
        r"$\operatorname{kl}^{-1}(q, b)$ is the largest $p \le 1$ with "
        r"$\operatorname{kl}(q \,\|\, p) \le b$"
    ),
    "binomial_cdf": (
        r"$\operatorname{Bin}(j, n, p) = \sum_{i=0}^{j} \binom{n}{i} p^i (1 - p)^{n - i}$"
    ),
    "W": "$W_0$ is the principal branch of the Lambert $W$ function",
    "W-1": "$W_{-1}$ is the lower real branch of the Lambert $W$ function",
}
_COMPLEXITY = (
    r"$\mathbb E \sup_g %s\frac{1}{n} \sum_{i=1}^n \sigma_i g(z_i)%s$ "
    r"for independent uniform signs $\sigma_i$"
)
#: Books differ by a factor of 2 and an absolute value, so a theorem says which it means.
_COMPLEXITIES = {"rad": _COMPLEXITY % ("", ""), "rad_abs": _COMPLEXITY % (r"\bigl|", r"\bigr|")}
#: What is seen on the sample. A value for it belongs in the conclusion, not in a hypothesis.
_OBSERVED = ("train_loss", "errors")
#: Parameters that the conclusion or the glosses above explain.
_EXPLAINED = frozenset({"delta", "epsilon", "risk", "train_loss"})


def listed(items: Sequence[str]) -> str:
    """a; a and b; a, b, and c. Semicolons part items that have commas of their own."""
    words = (re.sub(r"\$[^$]*\$", "", item) for item in items)
    has_commas = any("," in item or ";" in item for item in words)
    if len(items) < 2 or (len(items) == 2 and not has_commas):
        return " and ".join(items)
    return ("; " if has_commas else ", ").join([*items[:-1], "and " + items[-1]])


class Theorem:
    """The sentences of a claim. ``escape`` keeps words as text, in LaTeX or in Markdown."""

    def __init__(self, claim: Guarantee, escape: Callable[[str], str]) -> None:
        self._claim, self._statement, self._escape = claim, claim.statement, escape
        #: An implicit bound displays its condition, and states its guarantee in the line before.
        self.display = claim.formula()
        late = {
            *_EXPLAINED,
            *_OBSERVED,
            *names_in(self._statement.current(self._statement.bounded)),
        }
        requires = [needed for needed in self._statement.requires if needed.names]
        #: A requirement is a hypothesis, unless it speaks of what the conclusion brings in.
        self._provisos = [self._math(needed) for needed in requires if needed.names & late]
        self.requirements = [self._math(needed) for needed in requires if not needed.names & late]
        for name, clause in self._given():
            (self._provisos if name in _OBSERVED else self.requirements).append(clause)

    def _given(self) -> Iterator[tuple[str, str]]:
        """A clause for each substitution that shows nowhere else in the theorem."""
        statement, setting = self._statement, self._statement.setting
        shown = [formula for given in setting.assumptions for formula in given.formulas]
        for name, value in statement.substitutions:
            meaning = parameter(name).meaning
            if name in _OBSERVED:
                # A nested bound limits the loss with high probability, and needs no proviso.
                is_shown = self._has_nested_loss()
            else:
                is_shown = value in shown or name in (*_EXPLAINED, statement.bounded)
            is_renamed = value.is_Symbol and statement.parameter(value.name).meaning == meaning
            if not (is_shown or is_renamed or meaning == Parameter.meaning):
                yield name, f"the {self._words(meaning)} is {self._math(value)}"

    def assumption(self, assumption: Assumption) -> str:
        first, *rest = map(self._words, assumption.sentence.split("{}"))
        filled = zip(map(self._math, assumption.formulas), rest, strict=True)
        return first + "".join(formula + words for formula, words in filled)

    def hypotheses(self) -> list[str]:
        """Each assumption as a clause, and then the requirements."""
        sentences = dict.fromkeys(map(self.assumption, self._statement.setting.assumptions))
        return [*map(_as_clause, sentences), *filter(None, [listed(self.requirements)])]

    def conclusion(self) -> str:
        """The words that lead to the display, to follow "Then"."""
        statement = self._statement
        parts = []
        if statement.is_probabilistic:
            if statement.current("delta") == delta:
                parts.append(rf"for any ${self._claim.print(delta)} \in (0, 1)$")
            chance = self._claim.print.write(confidence(statement), inline=True)
            parts.append(f"with probability at least ${chance}$")
        if statement.copies != 1:
            cases = "models" if "fixed_model" in statement.setting.keys else "cases"
            parts.append(f"for all {self._math(statement.copies)} such {cases} at once")
        if self._claim.key in _RANGES and not self._has_nested_loss():
            parts.append(self._phrase(_RANGES[self._claim.key]))
        if statement.explicit is not None:
            parts += [f"provided that {listed(self._provisos)}"] if self._provisos else []
            return "".join(f"{part}, " for part in parts).rstrip()
        whenever = " ".join(["whenever", *(f"{needed} and" for needed in self._provisos)])
        return ", ".join([*parts, f"{self._implicit_guarantee()} {whenever}"])

    def _has_nested_loss(self) -> bool:
        """Whether a nested bound, which holds for one fixed model, limits the training loss."""
        statement = self._statement
        return statement.nested > 0 and "train_loss" in dict(statement.substitutions)

    def _implicit_guarantee(self) -> str:
        statement, setting = self._statement, self._statement.setting
        if self._claim.has_quantity:
            return f"${self._claim.guarantee(inline=True)}$"
        if setting.quantity.key == "unspecified":
            return "the guarantee holds"
        mean = "the expectation of " * (setting.sense is Sense.EXPECTATION)
        side = "at least" if setting.side is Side.LOWER else "at most"
        limit = self._math(statement.current(statement.bounded))
        return f"{mean}{self._words(setting.quantity.description)} is {side} {limit}"

    def glossary(self) -> str:
        """What the symbols mean, to follow "where". Call it last: it covers what was printed."""
        return listed([*self._parameters(), *self._left_side(), *self._functions()])

    def _parameters(self) -> Iterator[str]:
        statement, claim = self._statement, self._claim
        bounded = statement.current(statement.bounded)
        known = {*claim.assumed, *_EXPLAINED, *dict(statement.substitutions), *names_in(bounded)}
        for name in statement.names:
            meaning = statement.parameter(name).meaning
            if name not in known and meaning != Parameter.meaning:
                yield f"{self._math(parameter(name).symbol)} is the {self._words(meaning)}"
        elsewhere = claim.assumed.union(*(needed.names for needed in statement.requires))
        if statement.explicit is not None and claim.has_quantity and bounded.name in elsewhere:
            yield f"${claim.print(bounded)} = {claim.print(statement.explicit, inline=True)}$"

    def _left_side(self) -> Iterator[str]:
        statement, claim = self._statement, self._claim
        quantity = statement.setting.quantity
        glosses = _GLOSSES.get(claim.key, _LOSSES if quantity.risk is Risk.OFFSET else ())
        glyphs = claim.print.glyphs
        for gloss in glosses:
            if "#T" not in gloss:
                yield self._phrase(gloss)
            elif glyphs.has_printed("train_loss"):
                is_nested = "train_loss" in glyphs.replaced
                measured = f"${glyphs['train_loss']}$ is the mean loss that is measured"
                yield measured if is_nested else self._phrase(gloss)
        is_printed = claim.has_quantity or statement.explicit is not None
        if not glosses and is_printed and quantity.key != "unspecified":
            formula = (
                f", that is, {_COMPLEXITIES[quantity.key]}" if quantity.key in _COMPLEXITIES else ""
            )
            yield f"${claim.left()}$ is {self._words(quantity.description)}{formula}"

    def _functions(self) -> Iterator[str]:
        used = self._claim.print.functions
        for function, definition in _DEFINITIONS.items():
            if function in used or (function == "kl" and "kl_inverse" in used):
                yield definition.replace("LOG", self._claim.print.glyphs.part("LOG"))
        statement = self._statement
        if statement.setting.quantity.key not in _COMPLEXITIES:
            for name in sorted(
                _COMPLEXITIES.keys() & {*statement.names, *dict(statement.substitutions)}
            ):
                yield f"the Rademacher complexity of a class is {_COMPLEXITIES[name]}"

    def _math(self, formula: object) -> str:
        return f"${self._claim.print(formula, inline=True)}$"

    def _phrase(self, template: str) -> str:
        return re.sub(r"\$[^$]*\$", lambda math: self._claim.print.glyphs.fill(math[0]), template)

    def _words(self, words: str) -> str:
        """Escaped, but with numbers as maths: upright, and a hyphen is no minus."""
        pieces = re.split(r"(?<!\S)([-+]?\d+)(?=[.,;]?(?:\s|$))", words)
        return "".join(f"${p}$" if at % 2 else self._escape(p) for at, p in enumerate(pieces))


def _as_clause(sentence: str) -> str:
    """Sentences as part of a longer one. An acronym keeps its capitals."""
    clause = re.sub(r"\. (?=[A-Z$])", "; ", sentence.removesuffix("."))
    return re.sub(r"(?:^|(?<=; ))[A-Z](?=[a-z ])", lambda letter: letter[0].lower(), clause)
