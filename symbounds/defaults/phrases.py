"""Symbols of several glyphs, such as R(h), |H| and KL(Q||P), as books and papers write them.

The patterns match the flat text of a row of glyphs.
"""

import re
from itertools import accumulate

from symbounds.model.conventions import Occurrence, Phrase

# What only a guarantee can speak of. The space keeps these apart from every name of a user's.
LEAST_RISK = "least risk"
LOSS_RAD = "loss rad"
DEVIATION = "deviation of a function"
CDF_ERROR = "error of a distribution function"
TAIL = "chance of passing epsilon"
SAMPLE_COMPLEXITY = "sample complexity"

_SUB = r"(?:_\{[^{}]*\})"
#: An index with no arithmetic in it: at 2N or N/2, a symbol is another quantity.
_INDEX = r"(?:_\{(?![^{}]*(?:[0-9][A-Za-z]|[/+]))[^{}]*\})"
_ACCENT = "(?:hat:|bar:|tilde:)"
_SIZE = "[Nmn]"
_CLASS = rf"(?:(?:cal:)?[HFGC]{_SUB}?)"
_LOSS_CLASS = rf"(?:ell{_SUB}?∘{_CLASS}(?:∘S)?)"
_HYPOTHESIS = (
    rf"(?:(?:(?:cal:)?A|ERM|SGD){_SUB}?\(S\)|{_ACCENT}?(?:[hfgwQ]|theta|rho|alpha){_SUB}?'?"
    rf"(?:\^\{{ERM\}})?|G_\{{(?:Q|rho)\}})"
)
_AT = rf"\({_HYPOTHESIS}\)"
_LOSS = "(?:(?:cal:)?[RL]|[Ee]rror|[Ee]rr?|[Rr]isk|epsilon)"
_TRUE_LOSS = (
    rf"(?:{_LOSS}(?:_\{{(?:(?:cal:)?[DP](?:,f)?|\((?:cal:)?D,f\)|mu|true|out)\}})?"
    r"|E_\{out\}|ExpectedLoss)"
)
_MARGIN = r"(?:\^\{(?:gamma|rho|0-1)\})"
_SAMPLE_LOSS = (
    rf"(?:hat:{_LOSS}{_INDEX}?|{_LOSS}_\{{(?:[SNmn]|emp|train|in)(?:,gamma|,rho)?\}}|E_\{{in\}}"
    rf"|TrainLoss{_SUB}?)"
)
_RAD = rf"(?:hat:)?(?:frak:R|cal:R|Rad|R){_INDEX}?"
_GROWTH = r"(?:(?:Pi|tau|m|(?:cal:)?S)_\{(?:cal:)?[HFGC]\}|Pi|growth)"
_BELIEF = rf"{_ACCENT}?(?:(?:cal:)?[QP]|[qp]|rho|pi|mu|nu){_SUB}?"
_BARS = r"(?:‖|\|\|)"
_FOR_ALL = rf"(?:∀|forall){_HYPOTHESIS}(?:∈{_CLASS})?"

_PATTERNS = {
    "H": r"\|cal:[HFGC]\|",
    "d": rf"(?:d_\{{(?:VC|vc)\}}|VC-?[Dd]im|VCD?)(?:\({_CLASS}\))?",
    "N0": r"N_\{0\}",
    "risk": rf"{_TRUE_LOSS}(?:\^\{{0-1\}})?{_AT}|E_\{{out\}}|R_\{{true\}}|ExpectedLoss",
    "train_loss": rf"{_SAMPLE_LOSS}{_MARGIN}?{_AT}|E_\{{in\}}|R_\{{emp\}}|TrainLoss",
    "rad": rf"{_RAD}\({_CLASS}(?:∘S)?\)|(?:hat:)?frak:R{_INDEX}?(?![(_])",
    "growth": rf"{_GROWTH}\({_SIZE}\)",
    "growth_2N": rf"{_GROWTH}\(2{_SIZE}\)",
    "KL": (
        rf"(?:KL|D_\{{KL\}})\({_BELIEF}[|,]{_BELIEF}\)"
        rf"|(?:KL|D_\{{KL\}}|D)\({_BELIEF}{_BARS}{_BELIEF}\)"
    ),
    "sample_variance": rf"hat:sigma{_SUB}?\^\{{2\}}",
    LEAST_RISK: (
        rf"(?:min|inf){_SUB}{_TRUE_LOSS}{_AT}|{_TRUE_LOSS}\((?:[hfgw]|theta){_SUB}?[★*]\)|[RL]★"
    ),
    LOSS_RAD: rf"{_RAD}\({_LOSS_CLASS}\)",
    DEVIATION: r"^f-(?:bb:)?E(?:\[f\]|\(f\)|f)(?=<)",
    CDF_ERROR: rf"sup{_SUB}\|(?:hat:F{_SUB}?|F_\{{{_SIZE}\}})(?:\(x\)-F\(x\)|\(t\)-F\(t\))\|",
    TAIL: (
        rf"^(?:bb:P|Pr|Prob|P){_SUB}?(?:\^\{{{_SIZE}\}})?[(\[⦃]"
        r"[^<>]+>=?(?:[^<>]+\+)?epsilon[)\]⦄](?=<)"
    ),
    SAMPLE_COMPLEXITY: rf"^{_SIZE}{_SUB}?(?:\^\{{UC\}})?\(epsilon,delta\)(?=<)",
    # "For all h" says nothing that a bound does not say already.
    "": rf"^{_FOR_ALL}[,:]?|,?{_FOR_ALL}$",
}


PHRASES = tuple(Phrase(name, pattern) for name, pattern in _PATTERNS.items())
_DEPTH = {**dict.fromkeys("([⦃", 1), **dict.fromkeys(")]⦄", -1)}


def _is_one_event(found: Occurrence) -> bool:
    """Whether the first bracket stays open to the end, unlike that of P(A) + P(B > epsilon)."""
    depths = accumulate(_DEPTH[glyph] for glyph in found.inside if glyph in _DEPTH)
    return all(list(depths)[:-1])


def _is_variance(found: Occurrence) -> bool:
    """sigma^2 is a square where sigma also stands alone, or a variance could be negative."""
    alone = re.search(r"(?<!:)sigma(?!\^\{2\})", "".join(found.outside))
    return (
        bool(found.symbol.is_nonnegative)
        and found.is_latex
        and not (alone or "sigma" in found.in_use)
    )


def _is_between_distributions(found: Occurrence) -> bool:
    """Where q and p are numbers, KL(q||p) is the function kl."""
    return not {"q", "p"} & {*found.inside} & {*found.outside}


TESTS = {TAIL: _is_one_event, "variance": _is_variance, "KL": _is_between_distributions}
