"""Special functions of learning theory, as SymPy functions.

They work under ``diff``, ``evalf``, ``latex`` and ``lambdify``, and in typed formulas.

>>> from symbounds.functions import kl_inverse
>>> kl_inverse(0.1, 0.2).evalf(10)
0.3783915488
"""

from sympy import erf, erfc, factorial

# Importing a family registers its records.
from symbounds.functions import elementary, factorials, lambert  # noqa: F401
from symbounds.functions.divergence import kl, kl_inverse, kl_inverse_lower
from symbounds.functions.gaussian import normal_cdf, normal_quantile
from symbounds.functions.hypergeometric import hypergeometric_cdf
from symbounds.functions.tails import binomial_cdf, binomial_sum

__all__ = [
    "binomial_cdf", "binomial_sum", "erf", "erfc", "factorial", "hypergeometric_cdf", "kl",
    "kl_inverse", "kl_inverse_lower", "normal_cdf", "normal_quantile",
]  # fmt: skip
