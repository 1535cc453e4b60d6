"""Read a call on several bounds: each takes the names that it has."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from symbounds.bound import Bound
from symbounds.errors import BoundError
from symbounds.model.setting import Risk, Sense, Side
from symbounds.model.statement import Statement
from symbounds.notation.write.text import text
from symbounds.solving.aliases import frame_question, parameter_of
from symbounds.solving.names import accepts, alternatives, canonical, resolve
from symbounds.solving.plan import Plan, plan_for
from symbounds.solving.values import check_domain, is_formula, read_value
from symbounds.symbols import in_reading_order
from symbounds.theories.catalogue import bounds as catalogue


@dataclass(frozen=True)
class Candidate:
    label: str
    #: As the user named it.
    bound: Bound
    #: With the formulas and bounds among the values put in.
    statement: Statement
    values: Mapping[str, Any]
    #: Why the values rule it out, before any solving.
    objection: str = ""

    def plan(self, unknown: str, *varying: str) -> Plan:
        names = (name for name in varying if accepts(self.statement, name))
        return plan_for(frame_question(self.statement, unknown, (*self.values, *names)))

    def solve(self, unknown: str, **varying: Any) -> Any:
        if self.objection:
            raise BoundError(self.objection)
        own = {name: value for name, value in varying.items() if accepts(self.statement, name)}
        return Bound(self.statement).solve(unknown, {**self.values, **own})


def labelled(items: Iterable[Any]) -> dict[str, Bound]:
    """Bounds, catalogue names, formulas, lists of these, or a mapping from labels to these."""
    pairs: list[tuple[str, Bound]] = []
    for item in items:
        if isinstance(item, Mapping):
            pairs += [(str(label), _bound(value)) for label, value in item.items()]
        else:
            several = isinstance(item, Iterable) and not isinstance(item, str)
            pairs += [("", _bound(value)) for value in (item if several else [item])]
    names = Counter(bound.name for label, bound in pairs if not label)
    result: dict[str, Bound] = {}
    for label, bound in pairs:
        label = label or (bound.name if names[bound.name] == 1 else _distinguished(bound))
        result[f"{label} ({len(result) + 1})" if label in result else label] = bound
    return result


def _bound(item: Any) -> Bound:
    if isinstance(item, Bound):
        return item
    if isinstance(item, str) and item.strip().isidentifier():
        if item.strip() not in catalogue:
            raise BoundError(f"No bound is named {item[:40]!r}; sb.bounds lists the names.")
        return catalogue[item.strip()]
    return Bound.parse(item)


def _distinguished(bound: Bound) -> str:
    statement = bound._statement
    if statement.name not in catalogue:
        return text(statement.condition if statement.explicit is None else statement.explicit)
    changes = ", ".join(f"{name} = {text(value)}" for name, value in statement.substitutions)
    return f"{bound.name} ({changes})" if changes else bound.name


def share_values(
    bounds: Mapping[str, Bound], given: Mapping[str, Any], *asked: str
) -> list[Candidate]:
    """Share out the values. A name that is given or asked for, and that none has, is refused."""
    if not bounds:
        raise BoundError("Name at least one bound, as in sb.occam.")
    read = {n: v if isinstance(v, Bound) else read_value(n, v) for n, v in given.items()}
    inner = {n: v for n, v in read.items() if isinstance(v, Bound) or is_formula(v)}
    numbers = {name: value for name, value in read.items() if name not in inner}
    _refuse_strangers([bound._statement for bound in bounds.values()], inner)
    result = []
    for label, bound in bounds.items():
        own = {name: value for name, value in inner.items() if accepts(bound._statement, name)}
        statement, objection = bound._statement, ""
        try:
            statement = bound.subs(own)._statement if own else statement
        except BoundError as refusal:
            objection = str(refusal)
        taken = [name for name in numbers if accepts(statement, name)]
        names = resolve(statement, [*taken, *(name for name in asked if accepts(statement, name))])
        values = {name: numbers[typed] for name, typed in zip(names, taken, strict=False)}
        for name, value in values.items():
            if isinstance(value, np.ndarray):
                raise BoundError(f"{name} is an array; give one number, or sweep it with sb.plot.")
            check_domain(parameter_of(statement, name), value)
        result.append(Candidate(label, bound, statement, values, objection))
    if all(one.objection for one in result):
        raise BoundError(result[0].objection)
    _refuse_strangers([one.statement for one in result], [*numbers, *asked])
    has_loss = any(numbers.get(name, 0) != 0 or name in asked for name in ("train_loss", "errors"))
    objection = "It is for the realizable case, with no training error; use an agnostic bound."
    return [
        replace(one, objection=objection) if has_loss and is_realizable(one.statement) else one
        for one in result
    ]


def _refuse_strangers(statements: Sequence[Statement], names: Iterable[str]) -> None:
    for name in names:
        if not any(accepts(statement, name) for statement in statements):
            valid = {n for one in statements for n in (*one.names, *alternatives(one))}
            raise BoundError(
                f"None of these bounds has a parameter {canonical(name)[:40]!r}; their names "
                f"are {', '.join(in_reading_order(valid))}."
            )


def claim_name(statements: Sequence[Statement]) -> str:
    """The name under which the bounds' values are compared: epsilon wherever all have it."""
    for name in ("epsilon", "risk", str(statements[0].current(statements[0].bounded))):
        if all(accepts(statement, name) for statement in statements):
            return name
    bounded = " and ".join(dict.fromkeys(text(one.current(one.bounded)) for one in statements))
    raise BoundError(f"These bounds give {bounded}, not one parameter; name bounds of one kind.")


def is_realizable(statement: Statement) -> bool:
    setting = statement.setting
    return setting.quantity.key == "risk" and setting.quantity.risk is Risk.EQUAL


def setting_words(statement: Statement) -> str:
    """What is bounded, and in what sense. Bounds with the same words answer the same question."""
    setting, quantity = statement.setting, statement.setting.quantity
    if setting.sense is Sense.UNSPECIFIED:
        return "an unspecified setting"
    words = f"{quantity.description}, {setting.sense}"
    if statement.copies != 1:
        words += f", for the worst of {text(statement.copies)}"
    if setting.side is Side.LOWER:
        return f"a lower bound on {words}"
    if quantity.risk is Risk.OFFSET:
        return f"{words} (agnostic, {'two' if 'absolute' in quantity.description else 'one'}-sided)"
    return words + " (realizable)" * is_realizable(statement)


def differences(group: Sequence[Candidate]) -> list[str]:
    """A sentence that says so if the settings differ."""
    settings: dict[str, list[str]] = {}
    for one in group:
        settings.setdefault(setting_words(one.statement), []).append(one.label)
    parts = (f"{', '.join(labels)}: {words}." for words, labels in settings.items())
    return ["The settings differ.", *parts] if len(settings) > 1 else []
