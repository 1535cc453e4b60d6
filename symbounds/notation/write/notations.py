"""The symbols that papers and textbooks use. The printer and the reader both work from these.

In a template, ``#N`` is the sample size, ``#h`` the hypothesis, ``#g`` the margin, and ``#R`` and
``#T`` are the risk and the training loss.
"""

from collections.abc import Mapping

#: Each parameter in LaTeX. The capitalised words are no parameters, but parts of the notation.
DEFAULT = {
    "N": "N", "d": "d", "D": "D", "k": "k", "R": "R", "B": "B", "L": "L", "c": "c",
    "gamma": r"\gamma", "mu": r"\mu", "beta": r"\beta", "epsilon": r"\epsilon", "delta": r"\delta",
    "H": r"|\mathcal H|",
    "A": "|A|",
    "growth": r"\Pi_{\mathcal H}(#N)",
    "KL": r"\mathrm{KL}(Q\|P)",
    "rad": r"\mathfrak R_#N(\mathcal F)",
    "rad_abs": r"\bar{\mathfrak R}_#N(\mathcal F)",
    "N0": "N_0",
    "variance": r"\sigma^2",
    "sample_variance": r"\hat\sigma^2",
    "errors": r"N_{\mathrm{err}}",
    "risk": "R(#h)",
    "train_loss": r"\hat R(#h)",
    "MARGIN_LOSS": r"\hat R_#g(#h)",
    "LEAST_RISK": "R(h^*)",
    "CLAIMED_RISK": r"\overline{#R}",
    "LOG": r"\log",
}  # fmt: skip

#: What each book changes. A letter that would read back as another parameter is left alone.
NOTATIONS: dict[str, dict[str, str]] = {
    "default": {},
    "mohri": {
        "N": "m",
        "N0": "m_0",
        "errors": r"m_{\mathrm{err}}",
        "train_loss": r"\hat R_S(#h)",
        "MARGIN_LOSS": r"\hat R_{S,#g}(#h)",
    },
    "shalev-shwartz": {
        "N": "m",
        "N0": "m_0",
        "errors": r"m_{\mathrm{err}}",
        "growth": r"\tau_{\mathcal H}(#N)",
        "risk": r"L_{\mathcal D}(#h)",
        "train_loss": "L_S(#h)",
        "MARGIN_LOSS": "L_S^#g(#h)",
        "LEAST_RISK": r"L_{\mathcal D}(h^*)",
    },
    "abu-mostafa": {
        "d": r"d_{\mathrm{VC}}",
        "growth": r"m_{\mathcal H}(#N)",
        "risk": r"E_{\mathrm{out}}(#h)",
        "train_loss": r"E_{\mathrm{in}}(#h)",
        "MARGIN_LOSS": r"E_{\mathrm{in}}^#g(#h)",
        "LEAST_RISK": r"E_{\mathrm{out}}(h^*)",
        "LOG": r"\ln",
    },
    "daume": {
        "risk": r"\mathrm{ExpectedLoss}(#h)",
        "train_loss": r"\mathrm{TrainLoss}(#h)",
        "MARGIN_LOSS": r"\mathrm{TrainLoss}_#g(#h)",
        "LEAST_RISK": r"\mathrm{ExpectedLoss}(h^*)",
    },
}

#: The left side of a guarantee, by the quantity's key. ``#*`` is the least risk, ``#r`` and ``#a``
#: are rad and rad_abs. A bound in expectation looks for its key after the word "expected".
#: A quantity that is not here prints by its relation to the risk, or else as epsilon.
LEFT_SIDES = {
    "abs_gap": "|#R - #T|",
    "test_abs_gap": "|#R - #T|",
    "anytime_gap": "|#R - #T|",
    "expected abs_gap": r"\mathbb E\bigl[\sup_#h |#R - #T|\bigr]",
    "excess_risk": "#R - #*",
    "expected excess_risk": r"\mathbb E[#R] - #*",
    "expected neighbor_excess": r"\mathbb E[#R] - 2#*",
    "expected worst_risk": r"\mathbb E[#R]",
    "rad": "#r",
    "rad_abs": "#a",
    "loss rad": r"\mathfrak R_#N(\ell \circ \mathcal F)",
    "deviation": r"f - \mathbb E[f]",
    "cdf_error": r"\sup_x |F_#N(x) - F(x)|",
}

_SLOTS = {
    "#R": "risk", "#T": "train_loss", "#*": "LEAST_RISK", "#r": "rad", "#a": "rad_abs",
    "#N": "N", "#g": "gamma", "#h": "HYPOTHESIS",
}  # fmt: skip


def fill(template: str, table: Mapping[str, str], used: set[str] | None = None) -> str:
    """A template with its slots filled from a table of templates. ``used`` collects their keys."""
    for slot, name in _SLOTS.items():
        if slot in template:
            value = table[name]
            if used is not None:
                used.add(name)
            script = value if len(value) == 1 else f"{{{value}}}"
            for mark in "_^":
                template = template.replace(mark + slot, mark + script)
            template = template.replace(slot, value)
    return template


def templates(notation: str = "default", quantity: str = "") -> dict[str, str]:
    """A named notation, as it stands in a bound on the quantity with this key."""
    table = {**DEFAULT, **NOTATIONS[notation]}
    table["HYPOTHESIS"] = "Q" if quantity == "gibbs_gap" else "h"
    if quantity == "margin_gap":
        table["train_loss"] = table["MARGIN_LOSS"]
    return table


def spellings() -> dict[str, str]:
    """Every way that a named notation prints a parameter, with the parameter's name."""
    return {
        fill(table[key], table): name
        for notation in NOTATIONS
        for table in (templates(notation, kind) for kind in ("", "gibbs_gap", "margin_gap"))
        for key, name in [*zip(DEFAULT, DEFAULT, strict=True), ("CLAIMED_RISK", "risk")]
        if not (name.isupper() and len(name) > 2)
    }
