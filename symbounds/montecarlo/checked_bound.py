"""A bound at given values: the setting's parameters, and the size that it claims."""

import math
from collections.abc import Collection, Mapping
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
import sympy
from numpy.typing import NDArray

from symbounds.bound import Bound
from symbounds.errors import BoundError
from symbounds.expr.trees import build, names_in, substitute
from symbounds.functions import binomial_cdf
from symbounds.model.setting import Risk, Sense, Side
from symbounds.montecarlo.given import STANDS_FOR, completed, free_names, share_out, solve_open
from symbounds.numeric.probes import enclose
from symbounds.solving.names import LOGGED, accepts
from symbounds.solving.values import as_plain, shown

#: A parameter of the setting by its name, or a formula in the bound's present parameters.
Term: TypeAlias = str | sympy.Expr

_LARGEST_COUNT, _LARGEST_REAL = 10**15, 1e50
#: Past this sample size, floats no longer settle a binomial tail, and each one goes to Arb.
_LARGEST_TAIL = 10**7


def _float(number: sympy.Expr) -> float:
    return float(enclose(number, {}, 128).mid())


class CheckedBound:
    """``size`` is NaN where the claim depends on a sample that nobody has described."""

    def __init__(
        self,
        bound: Bound,
        typed: Mapping[str, Any],
        reads: Collection[str] | None,
        observes: Collection[str],
    ) -> None:
        self.bound, self._statement = bound, bound._statement
        statement, self.setting = self._statement, self._statement.setting
        self.keys, self.quantity = self.setting.keys, self.setting.quantity.key
        self.lower, self._observes = self.setting.side is Side.LOWER, observes
        unspecified = self.setting.sense is Sense.UNSPECIFIED
        chance = statement.is_probabilistic or (unspecified and self.has("delta"))
        #: A count is held to its bound in every trial, and any other size in the mean.
        self.is_count = not chance and self.setting.quantity.parameter != "epsilon"
        self.is_mean = not (chance or self.is_count)
        #: A value is past the claim only by more than this share of it, for float error.
        self.rounding = 0 if self.is_count else 1e-9

        if chance and reads is not None:
            reads = {*reads, "delta"}
        own, runners, self._others = share_out(statement, typed, reads)
        observed = set().union(*(names_in(statement.current(name)) for name in observes))
        self._own = own | solve_open(bound, own, observed)
        self.given = {name: as_plain(value) for name, value in (self._own | runners).items()}
        self._values = completed(statement, self._own | runners)

        self._on_risk = statement.bounded == "risk" and self.setting.quantity.risk is Risk.OFFSET
        #: Whether the claim depends on the sample.
        self.varies = self._on_risk or not observed.isdisjoint(statement.names)
        self.two_sided = self.quantity.endswith("abs_gap") and not self._on_risk
        self.copies = self.count(statement.copies)
        self.delta = self._delta() if chance else None
        current = statement.current
        loss = current("errors") / current("N") if self.has("errors") else current("train_loss")
        size = current(statement.bounded) - (loss if self._on_risk else 0)
        self.size = _float(self._number(size)) if self.knows(size) else math.nan
        #: The claimed risk, where a substitution has fixed the training loss that it is for.
        self.fixed_risk: float | None = None
        is_fixed = not (self.follows("train_loss") and self.follows("errors"))
        if self._on_risk and is_fixed and self.knows(size):
            self.fixed_risk = _float(self._number("risk"))

    def _delta(self) -> float:
        delta = _float(self._number("delta"))
        if delta >= 1:
            raise BoundError(
                f"delta is {delta:.4g} at these values, so the bound claims nothing; raise N or "
                "epsilon."
            )
        return max(delta, math.ulp(0))

    def _formula(self, term: Term) -> sympy.Expr:
        return self._statement.current(term) if isinstance(term, str) else term

    def _number(self, term: Term) -> sympy.Expr:
        missing = sorted(names_in(self._formula(term)) - self._values.keys())
        if missing:
            raise BoundError(f"The experiment needs {', '.join(missing)} too; give a value for it.")
        return substitute(self._formula(term), self._values)

    def knows(self, term: Term) -> bool:
        return names_in(self._formula(term)) <= self._values.keys()

    def stated(self, key: str) -> list[tuple[sympy.Expr, ...]]:
        """The formulas of each assumption with this key. A composed bound may have several."""
        return [each.formulas for each in self.setting.assumptions if each.key == key]

    def real(self, term: Term) -> float:
        number = self._number(term)
        value = _float(number)
        if number != 0 and not 1 / _LARGEST_REAL <= value <= _LARGEST_REAL:
            raise BoundError(
                f"{term} is {shown(number)}; experiments take values from 1e-50 to 1e50."
            )
        return value

    def typical(self, term: Term, otherwise: float) -> float:
        return self.real(term) if self.knows(term) else otherwise

    def fraction(self, term: Term) -> Fraction:
        number, value = self._number(term), self.real(term)
        return Fraction(number.p, number.q) if number.is_Rational else Fraction(value)

    def count(self, term: Term) -> int:
        """Rounded in the bound's favour: more examples, and less of anything else."""
        if not _float(self._number(term)) <= _LARGEST_COUNT:
            raise BoundError(f"{term} is too large to simulate; experiments take up to 1e15.")
        return math.ceil(self.fraction(term)) if term == "N" else math.floor(self.fraction(term))

    def log(self, term: Term) -> float:
        """The logarithm of a count of any size."""
        size = _float(build(sympy.log, self._number(term)))
        return math.log(max(self.count(term), 1)) if size < 34 else size

    def bits(self, term: Term) -> int:
        """The base-2 logarithm of a count, rounded down."""
        number = self._number(term)
        if number.is_Rational:
            return int(number).bit_length() - 1
        return math.floor(self.log(term) / math.log(2) * (1 + 1e-15))

    def arguments(self, asked: Collection[str]) -> dict[str, Any]:
        """Plain numbers for a user's runner: the bound's own, and those that it asks for."""
        statement = self._statement
        names = {*statement.names, *self.given, *asked, *map(LOGGED.get, self.given), "delta"}
        numbers = {
            name: self._number(name) for name, _ in statement.substitutions if self.knows(name)
        }
        numbers |= {name: value for name, value in self._values.items() if name in names}
        plain = {name: int(x) if x.is_Integer else _float(x) for name, x in numbers.items()}
        return plain | self._others

    def has(self, name: str) -> bool:
        """Whether the bound depends on this parameter of its setting."""
        return name in self._statement.names or name in dict(self._statement.substitutions)

    def follows(self, name: str) -> bool:
        """Whether the bound can still take a value for this parameter of its setting."""
        return bool(self._statement.current(name).is_Symbol)

    def _present(self, name: str) -> str:
        if not self.follows(name):
            raise BoundError(
                f"Each trial has its own {name}, but {self._statement.name} has it substituted; "
                f"check the bound without that substitution, and give {name}= to check."
            )
        return str(self._statement.current(name).name)

    def at(self, trials: Mapping[str, NDArray[Any]]) -> NDArray[np.float64]:
        """The size claimed for each of these samples; one number, where it is the same for all."""
        statement = self._statement
        seen = {self._present(name): trials[name] for name in self._observes if name in trials}
        used = {name: column for name, column in seen.items() if name in free_names(statement)}
        if "train_loss" in seen and "errors" in statement.names and "errors" not in seen:
            used["errors"] = np.round(seen["train_loss"] * self.count("N"))
        elif "errors" in seen and "train_loss" in statement.names and accepts(statement, "errors"):
            # The count is exact, while its share of N is a rounded float.
            used.pop("train_loss", None)
            used["errors"] = seen["errors"]
        if not (used or (self._on_risk and "train_loss" in trials) or math.isnan(self.size)):
            return np.array(self.size)
        has_tail = any(side.has(binomial_cdf) for side in statement.condition.relation.args)
        if used and has_tail and self.typical("N", 0) > _LARGEST_TAIL:
            raise BoundError(
                "Each trial needs its own binomial tail, which takes too long past N = 1e7; "
                "check the bound at a smaller N."
            )
        size = self._solved(used)
        if not self._on_risk:
            return size
        if "train_loss" in trials or "errors" in trials:
            loss = (
                trials["train_loss"]
                if "train_loss" in trials
                else trials["errors"] / self.count("N")
            )
        else:
            loss = self.real("train_loss")
        return np.asarray(size - loss + 4e-16)

    def along(self, name: str, values: NDArray[Any]) -> NDArray[np.float64]:
        """The size claimed at other values of one parameter."""
        return self._solved({self._present(name): values})

    def _solved(self, columns: Mapping[str, NDArray[Any]]) -> NDArray[np.float64]:
        """Solve for the bounded parameter once for each distinct row. No claim is infinity."""
        statement = self._statement
        target = self._present(statement.bounded)
        skipped = {target, *columns}
        skipped |= {STANDS_FOR.get(name, name) for name in skipped}
        logged = {LOGGED[name]: name for name in self._own if name in LOGGED}
        names = (logged.get(name, name) for name in free_names(statement) if name not in skipped)
        fixed = {name: self._number_named(name) for name in names}
        table = np.column_stack(list(columns.values()) or [np.zeros(1)])
        rows, place = np.unique(table, axis=0, return_inverse=True)
        solved = self.bound.solve(target, fixed | dict(zip(columns, rows.T, strict=False))).value
        sizes = np.broadcast_to(np.asarray(solved, dtype=np.float64), len(rows))
        return np.where(np.isnan(sizes), math.inf, sizes)[place.ravel()]

    def _number_named(self, name: str) -> sympy.Expr:
        if name not in self._values:
            raise BoundError(
                f"The claim depends on {name}; give it, or have your runner return it."
            )
        return self._values[name]
