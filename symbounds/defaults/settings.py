"""The defaults as settings: for the catalogue, for a formula and for a claim."""

from dataclasses import replace

from symbounds import functions  # noqa: F401 (A setting's formulas need the functions' records.)
from symbounds.defaults import phrases
from symbounds.defaults.idioms import read_idiom
from symbounds.defaults.notations import BOOKS, SLOTS, spellings
from symbounds.defaults.parameters import ALIASES, ORDER, PARAMETERS, RISK_ABOVE_LOSS
from symbounds.defaults.quantities import DEFINITIONS, UNSPECIFIED
from symbounds.model.conventions import Conventions
from symbounds.model.domain import REAL
from symbounds.model.parameter import Parameter, Role
from symbounds.model.setting import Sense, Setting

_CONVENTIONS = Conventions(
    "batch learning",
    books=BOOKS,
    slots=SLOTS,
    inner_names=("N", "gamma", "train_loss"),
    order=ORDER,
    words=frozenset({*ORDER, "m", "n", "log_H", "confidence", "gap"} - {"..."}),
    products=("eN", "em", "en"),
    printed=spellings(),
    phrases=phrases.PHRASES,
    tests=phrases.TESTS,
    quantity_words=frozenset({"regret", "reg", "mistakes", "quantity"}),
    definitions=DEFINITIONS,
    usual_total=RISK_ABOVE_LOSS,
    idioms=(read_idiom,),
)

#: What the catalogue's settings are declared within.
BATCH_LEARNING = Setting(
    UNSPECIFIED,
    Sense.UNSPECIFIED,
    parameters=tuple(PARAMETERS.values()),
    aliases=ALIASES,
    conventions=_CONVENTIONS,
)


def _as_default(parameter: Parameter) -> Parameter:
    """A letter with no meaning, whose domain only says where to search. N and delta keep theirs."""
    # H prints as |H| only where it was typed so.
    latex = parameter.name if parameter.name in ("H", "A") else ""
    role = Role.OBSERVED if parameter.name == "rad" else parameter.role
    is_guarded = parameter.role in (Role.SIZE, Role.CHANCE)
    plain = replace(parameter, meaning="", latex=latex, role=role)
    return plain.customised(tolerated=None if is_guarded else REAL)


#: For a formula with no ``like=``.
FORMULAS = replace(BATCH_LEARNING.having(map(_as_default, PARAMETERS.values())), accepts_any=True)

#: For ``prove``. Only six letters have a domain, and none has another name.
CLAIMS = replace(
    BATCH_LEARNING,
    parameters=tuple(
        PARAMETERS[name].customised(spellings=())
        for name in ("N", "H", "d", "D", "epsilon", "delta")
    ),
    undeclared=Parameter("x", domain="real"),
    aliases=(),
)
