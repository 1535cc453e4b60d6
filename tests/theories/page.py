"""Write the manual's catalogue page: ``python -m tests.theories.page``."""

from pathlib import Path

from symbounds.notation.write.description import explained
from symbounds.notation.write.text import sentence, text
from symbounds.theories.catalogue import FAMILIES

PATH = Path(__file__).parents[2] / "docs" / "catalogue.md"
HEAD = """\
# The catalogue

<!-- Written by `python -m tests.theories.page`. Edit the entries, not this page. -->

Each bound is `sb.NAME`, or `sb.bounds["NAME"]`. Its guarantee stands wherever its condition and
its requirements hold. `log` is natural, and no parameter has a default. `rad` is
E sup mean(σf), and `rad_abs` has the absolute value inside the sup.
"""


def entry(bound):
    setting, statement = bound.setting, bound._statement
    side = "An upper" if setting.side == "upper" else "A lower"
    meanings = (
        f"`{name}` {explained(statement, name)}".replace(";", ",") for name in statement.names
    )
    facts = {
        "Condition": f"`{text(bound.condition)}`",
        "Requires": ", ".join(f"`{text(part)}`" for part in bound.requires),
        "Assumes": " ".join(map(sentence, setting.assumptions)).replace("*", r"\*"),
        "Parameters": "; ".join(meanings),
        "Takes a bound for": "; ".join(f"`{name}`, {kind}" for name, kind in setting.accepts),
        "See also": statement.elsewhere,
        "Source": bound.source.credit,
    }
    sense = "" if setting.sense == "always" else f", {setting.sense}"
    return [
        f"### {bound.name}",
        f"{bound.title}. {side} bound on {setting.quantity.description}{sense}.",
        f"```math\n{bound.latex()}\n```",
        "\n".join(f"- **{label}:** {fact}" for label, fact in facts.items() if fact),
    ]


def page():
    contents = "\n".join(
        f"| {title} | {', '.join(f'[{b.name}](#{b.name})' for b in family)} |"
        for title, family in FAMILIES.items()
    )
    parts = [HEAD.strip(), f"| Family | Bounds |\n|---|---|\n{contents}"]
    for title, family in FAMILIES.items():
        parts += [f"## {title}", *(part for bound in family for part in entry(bound))]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PATH.write_text(page(), encoding="utf-8")
