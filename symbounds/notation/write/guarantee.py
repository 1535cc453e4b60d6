"""A bound's guarantee in LaTeX: what is bounded, and by what."""

from collections.abc import Collection

from symbounds.expr.trees import names_in
from symbounds.model.setting import Risk, Sense, Setting, Side
from symbounds.model.statement import Statement
from symbounds.notation.write import nodes
from symbounds.notation.write.glyphs import Notation
from symbounds.notation.write.latex import SIGNS, Typesetter
from symbounds.notation.write.layout import layout
from symbounds.notation.write.notations import LEFT_SIDES

#: The parameters that stand inside other symbols, as N does in the growth function's.
_INSIDE_SYMBOLS = ("N", "gamma", "train_loss")


def left_key(setting: Setting) -> str:
    """The setting's key in ``LEFT_SIDES``, or else its quantity's key."""
    quantity = setting.quantity
    if setting.sense is Sense.EXPECTATION and f"expected {quantity.key}" in LEFT_SIDES:
        return f"expected {quantity.key}"
    of_losses = quantity.kinds and all("loss class" in kind for kind in quantity.kinds)
    return "loss rad" if quantity.key == "rad" and of_losses else quantity.key


class Guarantee:
    """A statement, and the one typesetter that prints all of its parts."""

    def __init__(self, statement: Statement, notation: Notation) -> None:
        self.statement = statement
        self.key = left_key(statement.setting)
        assumed = (f for given in statement.setting.assumptions for f in given.formulas)
        #: The names that the assumptions introduce.
        self.assumed = frozenset[str]().union(*map(names_in, assumed))
        names: Collection[str] = dict.fromkeys([*statement.names, *sorted(self.assumed)])
        self.print = Typesetter(notation, statement.setting, names)
        glyphs = self.print.glyphs
        glyphs.refuse_strangers(names)
        for name, value in statement.substitutions:
            if name in _INSIDE_SYMBOLS:
                written = self.print(value, inline=True)
                is_term = name != "train_loss" or not value.is_Add
                glyphs.replaced[name] = written if is_term else f"({written})"
        if statement.bounded == "risk":
            # The parameter is the limit that is claimed, and R(h) is the risk itself.
            glyphs.rename("risk", "CLAIMED_RISK")

    def formula(self) -> str:
        """The guarantee of an explicit bound; else the condition, which is all that there is."""
        if self.statement.explicit is None:
            return self.print(self.statement.condition)
        return self.guarantee()

    def guarantee(self, inline: bool = False) -> str:
        """The quantity against the formula; for an implicit bound, against its parameter."""
        statement, setting = self.statement, self.statement.setting
        explicit = statement.explicit
        limit = layout(statement.current(statement.bounded) if explicit is None else explicit)
        is_gap = setting.quantity.risk is Risk.OFFSET and self.key not in LEFT_SIDES
        if is_gap and statement.bounded != "risk":
            limit = nodes.added(layout(statement.current("train_loss")), limit)
        sign = SIGNS[">=" if setting.side is Side.LOWER else "<="]
        return f"{self.left()} {sign} {self.print.write(limit, inline)}"

    def left(self) -> str:
        if not self.has_quantity:
            return self.print(self.statement.current(self.statement.bounded))
        is_risk = self.statement.bounded == "risk"
        return self.print.glyphs.fill("#R" if is_risk else LEFT_SIDES.get(self.key, "#R"))

    @property
    def has_quantity(self) -> bool:
        """Whether the quantity has a symbol of its own, apart from the parameter that bounds it."""
        quantity = self.statement.setting.quantity
        return self.key in LEFT_SIDES or quantity.risk is not Risk.UNRELATED
