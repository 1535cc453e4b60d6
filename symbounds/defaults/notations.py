"""The symbols that papers and textbooks use. The printer and the reader both work from these.

In a template, ``#N`` is the sample size, ``#h`` the hypothesis, ``#g`` the margin, and ``#R`` and
``#T`` are the risk and the training loss. ``#*`` is the least risk, and ``#r``
and ``#a`` are rad and rad_abs.
"""

from symbounds.model.conventions import Conventions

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
    "CLAIMED_TOTAL": r"\overline{#R}",
    "HYPOTHESIS": "h",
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


SLOTS = {
    "#R": "risk", "#T": "train_loss", "#*": "LEAST_RISK",
    "#r": "rad", "#a": "rad_abs", "#N": "N", "#g": "gamma", "#h": "HYPOTHESIS",
}  # fmt: skip


#: What differs in a bound on a posterior, and in one with a margin.
OF_POSTERIOR = (("HYPOTHESIS", "Q"),)
WITH_MARGIN = (("train_loss", "MARGIN_LOSS"),)
BOOKS = {book: DEFAULT | changes for book, changes in NOTATIONS.items()}


def spellings() -> dict[str, str]:
    """Every way that a named notation prints a parameter, with the parameter's name."""
    fill = Conventions(slots=SLOTS).fill
    return {
        fill(table[key], table): name
        for book in BOOKS.values()
        for table in (
            book | {k: book.get(v, v) for k, v in changes}
            for changes in ((), OF_POSTERIOR, WITH_MARGIN)
        )
        for key, name in [*zip(DEFAULT, DEFAULT, strict=True), ("CLAIMED_TOTAL", "risk")]
        if not (name.isupper() and len(name) > 2)
    }
