"""The order in which authors write letters. It arranges a formula, and never changes its value."""

from symbounds.defaults.parameters import ORDER

#: Names that open a product, and names that close it. Any other stands between, by the alphabet.
FIRST = ("c", "B", "R", "L", "H", "A", "D", "d", "k", "gamma", "mu", "beta")
LAST = (
    "N", "N0", "rad", "rad_abs", "variance", "sample_variance", "train_loss", "risk", "epsilon",
    "delta",
)  # fmt: skip
TERM_ORDER = {name: place for place, name in enumerate(name for name in ORDER if name != "...")}
#: A term in these alone opens a sum, if it has one of the first two.
OPENING, BESIDE_OPENING = frozenset({"train_loss", "errors"}), frozenset({"c", "N"})
#: A term with this closes a sum: last of all if it has nothing but the second.
CLOSING, BESIDE_CLOSING = "delta", "N"
#: Names that are mostly below 1; and two that are, of which the second is the larger.
SMALL = frozenset({"delta", "epsilon"})
RISING_PAIR = ("train_loss", "risk")
