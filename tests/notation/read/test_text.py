"""Each spelling against the expression that SymPy builds from Python code."""

import logging
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
import sympy
from lark import Lark
from sympy import E, LambertW, Max, Min, Rational, binomial, ceiling, exp, floor, log, pi, sqrt

from symbounds.defaults.settings import CLAIMS, FORMULAS
from symbounds.functions import binomial_cdf, binomial_sum, kl, kl_inverse
from symbounds.notation import read
from symbounds.notation.read import parse
from symbounds.notation.read.naming import Names
from symbounds.symbols import (
    KL,
    N0,
    A,
    D,
    H,
    L,
    N,
    R,
    d,
    delta,
    epsilon,
    growth,
    k,
    rad,
    risk,
    sample_variance,
    train_loss,
    variance,
)


def new(name):
    return sympy.Symbol(name, positive=True)


x, p, q, sigma = map(new, ("x", "p", "q", "sigma"))

SPELLINGS = {
    sqrt((log(H) + log(1 / delta)) / (2 * N)): [
        "sqrt((log(H) + log(1/delta))/(2*N))",
        "np.sqrt((np.log(H) + math.log(1/delta))/(2*n))",
        "√((ln|H| + ln(1/δ))/(2N))",
        "sqrt((log_H + ln 1/δ)/(2m))",
        "((ln |ℋ|\u00a0+\u202fln(1/𝛿))/(2𝑁))^(1/2)",
        r"\sqrt{\frac{\log|\mathcal H| + \log\frac{1}{\delta}}{2N}}",
        r"$\sqrt{\dfrac{\ln\left|\mathcal{H}\right| + \ln\tfrac1\delta}{2\,m}}$.",
        r"\[ \sqrt{ {\log\lvert{\cal H}\rvert + \log(1/\delta) \over 2n} } \,, \]",
        r"\(\Bigl(\frac{\log\vert H\vert+\log\nicefrac{1}{\delta}}{2N}\Bigr)^{1/2}\)",
        "\\begin{equation}\\label{eq:1}\n\\sqrt{\\frac{\\log|\\mathcal F|\n+\\log 1/\\delta}{2n}}."
        "\n\\end{equation}",
        r"$$\displaystyle\sqrt{\frac{log(H) + log(1/delta)}{2N}}\tag{3}$$",
    ],
    2 * exp(-2 * N * epsilon**2): [
        "2*exp(-2*N*epsilon**2)", "2 exp(-2 N eps^2)", "2e^(−2Nε²)", "2·e**(-2×n×ϵ^2)",
        r"2e^{-2m\epsilon^2}", r"2\mathrm{e}^{-2\varepsilon^2n}", r"2\exp\{-2N\epsilon^{2}\}",
        r"2\exp\!\left[-2N\epsilon^2\right]",
    ],
    R**2 * L**2: ["R**2*L**2", "R^2 L^2", "R^2L^2", "R²L²", "$R^2L^2$", "(R L)^2", "$(RL)^2$"],
    1 / (2 * N): [r"\frac1{2N}", r"\frac{1}{2N}", r"\frac 12\frac1N", "1/{2N}", "1/2/N", "½/N"],
    log(E * N / d): ["ln(eN/d)", "log(e*N/d)", "log(em/d_vc)", r"\log\frac{em}{d}"],
    log(2 * N): ["log 2N", r"\log 2N", r"\ln 2 m", r"\log{2N}", r"\log_e(2N)"],
    log(2 * H): [r"\ln 2|\mathcal H|", "ln 2|H|"],
    log(2) * N: [r"\log 2 \cdot N", r"(\log 2)N", r"N\log 2", "log(2) N"],
    log(N) / log(2): ["log2(N)", "log₂ N", "log_2(N)", "log(N, 2)", r"\log_2N", r"\log N/\log 2"],
    log(N) ** 2: [r"\log^2 N", "log^2(N)", "log(N)^2", r"(\log N)^2", r"\log{\left(N \right)}^{2}"],
    log(N**2): [r"\log N^2", "ln N²"],
    log(log(N)) * log(d): [r"\log\log N\log d", "ln ln N ln d"],
    d * log(N) / N: [r"d\log n/n", "d log(N)/N"],
    sqrt(2) * N: [r"\sqrt2N", r"\sqrt{2}\,N", "√2 N", "N√2"],
    N ** Rational(1, 3): [r"\sqrt[3]{N}", "N^(1/3)", r"N^\frac13", "pow(N, 1/3)"],
    -(N**2): ["-N**2", "−N^2", "-N²", "+-N^2"],
    N**512: ["N**2**9", "N^2^9", "N^{2^9}", "N⁵¹²"],
    N * 2**d: ["N 2^d", "$N2^d$", "2ᵈN"],
    d * (1 + x): ["d(1 + x)", "d[1 + x]", r"d\left\{1 + x\right\}", "(1 + x)d"],
    new("C") * (d + 1) / N: ["C(d + 1)/N", r"\frac{C(d+1)}{N}"],
    Rational(1, 20000): ["5e-5", "5×10⁻⁵", r"5 \times 10^{-5}", "0.005%", r"0.005\%", ".00005"],
    sympy.Integer(10**6): ["1e6", "1_000_000", "10^6", r"1\,000\,000", "1000000."],
    sympy.Integer(10): ["log2(1024)", r"\log_{10} 10^{10}", "-log2(1/1024)"],
    Min(D, ceiling(R**2)): ["min(D, ceil(R**2))", "Min(D, ⌈R²⌉)", r"\min\{D, \lceil R^2 \rceil\}"],
    Max(1, floor(N / d)): [
        "max(1,floor(N/d))", r"\max\left(1, \left\lfloor N/d \right\rfloor\right)",
    ],
    abs(abs(x - 1) - 2): ["abs(abs(x - 1) - 2)", "||x - 1| - 2|", r"\bigl||x - 1| - 2\bigr|"],
    binomial(N, k): ["binomial(N, k)", "math.comb(n, k)", r"\binom Nk", r"{m \choose k}"],
    binomial_sum(N, d): [
        "binomial_sum(N, d)", r"\sum_{i=0}^{d} \binom{N}{i}", r"\sum\limits^d_{k=0} {m \choose k}",
    ],
    binomial_cdf(k - 1, N, p): [
        "binomial_cdf(k - 1, N, p)", r"\operatorname{Bin}(k - 1, N, p)",
        r"\sum_{j=0}^{k-1} \binom{N}{j} p^j (1-p)^{N-j}",
    ],
    kl(q, p): [
        "kl(q, p)", "kl(q || p)", r"\mathrm{kl}(q\|p)", r"{\rm kl}\left(q \middle\| p\right)",
    ],
    kl(q, p) - p: [r"\mathrm{KL}(q \| p) - p"],
    kl_inverse(q, x): ["kl_inverse(q, x)", r"\operatorname{kl}^{-1}(q, x)", "kl⁻¹(q, x)"],
    LambertW(-x, -1): ["LambertW(-x, -1)", r"W_{-1}\left(-x\right)"],
    LambertW(x): ["LambertW(x)", "LambertW(x, 0)", "$W_0(x)$"],
    (exp(x) + exp(-x)) / 2: ["cosh(x)", r"\cosh x"],
    pi * N: ["pi*N", "πN", r"\pi N"],
    1 - delta: ["confidence"],
    KL: ["KL", r"\mathrm{KL}(Q\|P)", r"KL(\rho||\pi)", r"D_{\text{KL}}(Q \parallel P)", "D(Q||P)"],
    risk: [
        "R(h)", r"R(\hat h)", r"L_{\mathcal{D}}(h_S)", r"L_{\mathcal D}(A(S))", "E_out(g)",
        r"E_{\rm out}", r"\text{ExpectedLoss}(h)", r"\operatorname{err}_D(h)", r"\overline{R(h)}",
        r"L^{0-1}_{\mathcal D}(h)",
    ],
    train_loss: [
        "R̂(h)", r"\widehat{R}_S(h)", r"{\hat R}_n(f)", "L_S(h)", r"E_{\text{in}}(g)",
        r"\hat L(\rho)",
        r"R_{emp}(\alpha)", r"\hat\varepsilon(h)", r"\widehat R_{S,\rho}(h)", "$train_loss$",
    ],
    d: [r"d_{\mathrm{VC}}", "d_VC", r"\mathrm{VCdim}(\mathcal H)", r"VC(\mathcal{H}_\gamma)"],
    rad: [
        r"\mathfrak{R}_m(\mathcal{H})", r"\widehat{\mathcal R}_S(G)", r"\mathrm{Rad}_m(\mathcal F)",
    ],
    growth: [r"\Pi_{\mathcal H}(m)", "m_H(N)", r"\tau_{\mathcal{H}}(m)"],
    new("growth_2N"): [r"m_{\mathcal H}(2N)", r"\Pi_H(2m)"],
    variance + sample_variance: [r"\sigma^2 + \hat\sigma^2"],
    sigma + sigma**2: [r"\sigma + \sigma^2", "sigma + sigma**2"],
    A * N0: ["|A| N_0", r"|\mathcal A|\,m_0", "A*N0"],
    new("c_1") * new("n_train"): ["c_1*n_train", "c₁ n_train", r"c_1n_{\mathrm{train}}"],
    new("p_hat") + new("delta_prime"): [
        r"\hat p + \delta'", r"\hat{p} + \delta^{\prime}", "p̂ + δ′",
    ],
    new("my_var") * new("w_star"): [r"\mathrm{my\_var}\,w^*", "my_var*w_star"],
    new("lambda") + new("E") + new("I") + new("S"): ["lambda + E + I + S", "λ + E + I + S"],
    new("m") + new("n"): ["m + n"],
    N + new("m"): ["N + m"],
}  # fmt: skip


@pytest.mark.parametrize(
    ("text", "expected"), [(text, expr) for expr, texts in SPELLINGS.items() for text in texts]
)
def test_spelling(text, expected):
    assert parse(text).formula == expected


def real(name):
    return sympy.Symbol(name, real=True)


REALS = replace(CLAIMS, parameters=())


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("a < b ≤ c", ["a < b", "b <= c"]),
        (r"a \geqslant b > c", ["a >= b", "b > c"]),
        ("a == b", ["a <= b", "a >= b"]),
        ("a != 0", ["Abs(a) > 0"]),
    ],
)
def test_a_chain_gives_its_links(text, links):
    parsed = parse(text, Names(REALS))
    assert parsed.formula is None
    assert [str(link.relation) for link in parsed.links] == links


@pytest.mark.parametrize(
    ("text", "guard"),
    [
        ("x/x", "Abs(x) > 0"),
        ("exp(log(x))", "x > 0"),
        ("sqrt(x)**2", "x >= 0"),
        ("0*ln x", "x > 0"),
    ],
)
def test_guards_outlive_what_sympy_cancels(text, guard):
    assert [str(found.relation) for found in parse(text, Names(REALS)).guards] == [guard]


def test_signs_of_real_symbols_are_not_assumed():
    assert parse(r"\sigma^2", Names(REALS)).formula == real("sigma") ** 2
    a, b = real("A"), real("b")
    assert parse("|A| + sqrt(A*b) + sqrt(b**2)", Names(REALS)).formula == abs(a) + sqrt(
        a * b
    ) + abs(b)


def test_names_in_use_stay_as_they_are():
    parsed = parse(r"m + \sigma^2", Names(FORMULAS, ("m", "sigma")))
    assert parsed.formula == new("m") + sigma**2
    assert parse("RL + em", Names(FORMULAS, ("RL", "em"))).formula == new("RL") + new("em")


def test_threads_read_the_same():
    texts = [f"sqrt(log({count}/delta)/N)" for count in range(2, 40)]
    with ThreadPoolExecutor(4) as pool:
        formulas = [parsed.formula for parsed in pool.map(parse, texts)]
    assert formulas == [sqrt(log(count / delta) / N) for count in range(2, 40)]


def test_the_grammar_has_no_conflicts(caplog):
    # With debug on, Lark logs each conflict that it settles.
    with caplog.at_level(logging.WARNING, logger="lark"):
        Lark.open("grammar.lark", rel_to=read.__file__, start="chain", parser="lalr", debug=True)
    assert caplog.messages == []
