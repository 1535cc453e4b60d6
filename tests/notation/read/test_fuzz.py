"""Random input ends in the right formula or in a refusal. FUZZ_ROUNDS makes the run longer."""

import os
import pickle
import random

import mpmath
import pytest
import sympy

from symbounds.errors import BoundError
from symbounds.notation.read import parse, parse_value, vocabulary
from symbounds.readings.statements import read_statement

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "1"))

PIECES = [
    *vocabulary.SIGNS, *vocabulary.FUNCTIONS, *vocabulary.STACKS, *vocabulary.ACCENTS,
    *"NNddemnxHR0122{}{}()()^^__|  .'√²₂½εδℋ$&~\n\0é", "\\", "\\\\", r"\left", r"\right", r"\sqrt",
    r"\log", r"\mathrm", r"\rm", r"\sum_{i=0}^", r"\binom{N}{i}", r"\sup_h", r"\mathbb E", "R(h)",
    r"\hat R(h)", "R(h^*)", "epsilon", "risk", "train_loss", "1e308", "10**9", "0.5", "W_{-1}",
    "^{-1}", "^*", r"\quad", r"\forall h", r"\Pr",
]  # fmt: skip
SEEDS = [
    r"R(h) \le \hat{R}_S(h) + \sqrt{\frac{\log |\mathcal{H}| + \log \frac{2}{\delta}}{2m}}",
    r"\mathrm{kl}(\hat R(Q) \| R(Q)) \le \frac{\mathrm{KL}(Q\|P) + \ln\frac{2\sqrt n}{\delta}}{n}",
    r"$\sum_{i=0}^{k-1}\binom{N}{i}\epsilon^i(1-\epsilon)^{N-i} \le \delta$.",
    r"\mathbb E\bigl[\sup_h |R(h) - \hat R(h)|\bigr] \le \min\{1, \lceil 2e^{-N} \rceil\}",
    "sqrt(8/N*log(4*(2*N)**d/delta)) <= epsilon",
    "N ≥ (1/ε²)(ln 2|H| + log₂ 1/δ) + √d",
    "2^-5000",
    "12.5%",
]
EXTREMES = [
    "0", "1", "2", "(-1)", "(1/3)", "90", "5000", "1e300", "1e-999", "10**9", "9" * 400,
    "e", "N", "k", "(N - 3)", "(1 - x/7)", "(a - b + c + d + x + y + z)",
]  # fmt: skip
FORMS = [
    "({}+{})", "({}-{})", "({}*{})", "({}/{})", "({})**({})", "({})**({})", "exp({})", "log({})",
    "sqrt({})", "abs({})", "ceil({})", "floor({})", "min({}, {})", "max({}, {})", "log({}, {})",
    "binomial({}, {})", "binomial_sum({}, {})", "binomial_cdf({}, {}, {})", "kl({}, {})",
    "kl_inverse({}, {})", "LambertW({})", "LambertW({}, -1)", "tanh({})", "log2({})",
]  # fmt: skip


def ends_well(text):
    """Whether the text was read. Anything but a one-line BoundError fails the test."""
    was_read = False
    for read in (read_statement, parse_value):
        try:
            read(text)
            was_read = True
        except BoundError as refusal:
            assert len(str(refusal).splitlines()) == 1 and len(str(refusal)) < 400, text
        except Exception as error:
            pytest.fail(f"{text!r} raised {error!r}")
    return was_read


def soup(rng):
    return "".join(rng.choices(PIECES, k=rng.randint(1, 8)))


def mutant(rng):
    text = rng.choice(SEEDS)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(text) + 1)
        text = text[:at] + rng.choice(["", rng.choice(PIECES)]) + text[at + rng.randint(0, 4) :]
    return text


def characters(rng):
    """Any characters, most of them from the blocks that hold letters and maths."""
    blocks = [(0, 0x80), (0x80, 0x400), (0x1D00, 0x2300), (0x1D400, 0x1D800), (0, 0x110000)]
    return "N" + "".join(chr(rng.randrange(*rng.choice(blocks))) for _ in range(rng.randint(1, 3)))


def extreme(rng, depth=3):
    if not depth or rng.random() < 0.2:
        return rng.choice(EXTREMES)
    form = rng.choice(FORMS)
    return form.format(*(extreme(rng, depth - 1) for _ in range(form.count("{}"))))


@pytest.mark.parametrize(
    ("make", "count"), [(soup, 1000), (mutant, 500), (characters, 1000), (extreme, 100)]
)
def test_random_text_is_read_or_refused(make, count):
    rng = random.Random(0)
    assert {ends_well(make(rng)) for _ in range(count * ROUNDS)} == {True, False}


POINT = {"N": 137, "d": 7, "delta": mpmath.mpf(3) / 64, "x": mpmath.mpf(13) / 8}
#: Each operation with its value, then in Python style, in hand style and in LaTeX.
OPERATIONS = [
    (lambda a, b: a + b, "({} + {})", "[{} + {}]", r"\left({} + {}\right)"),
    (lambda a, b: a - b, "({} - {})", "({} − {})", r"\bigl[{} - {}\bigr]"),
    (lambda a, b: a * b, "({}*{})", "({}·{})", r"({} \cdot {})"),
    (lambda a, b: 3 * (a + b), "(3*({} + {}))", "(3({} + {}))", r"(3\,({} + {}))"),
    (lambda a, b: a / b, "({}/{})", "({}÷{})", r"\dfrac{{{}}}{{{}}}"),
    (lambda a, b: max(a, b), "max({}, {})", "max({}, {})", r"\max\{{{}, {}\}}"),
    (lambda a, b: abs(a) ** (1 / (1 + b**2)), "(abs({})**(1/(1 + ({})**2)))",
     "(|{}|^(1/(1 + ({})²)))", r"(\left|{}\right|^{{1/(1 + ({})^2)}})"),
    (lambda a: -a, "(-{})", "(−{})", "(-{})"),
    (lambda a: a**-2, "(({})**-2)", "(({})⁻²)", "(({})^{{-2}})"),
    (mpmath.sqrt, "sqrt({})", "√({})", r"\sqrt{{{}}}"),
    (mpmath.log, "log({})", "ln({})", r"\ln\Big({}\Big)"),
    (lambda a: mpmath.exp(-abs(a)), "exp(-abs({}))", "(e^(−|{}|))", r"(e^{{-\lvert {} \rvert}})"),
]  # fmt: skip
LEAVES = [
    (POINT["N"], "N", "n", "m"),
    (POINT["d"], "d", "d", r"d_{\mathrm{VC}}"),
    (POINT["delta"], "delta", "δ", r"\delta "),
    (POINT["x"], "x", "x", "x"),
    (2, "2", "2", "2"),
    (0.75, "0.75", "¾", r"\tfrac34"),
]


def formula(rng, depth):
    """A random formula's value at the point, and its three spellings."""
    if not depth:
        value, *texts = rng.choice(LEAVES)
        return mpmath.mpf(value), texts
    function, *templates = rng.choice(OPERATIONS)
    parts = [formula(rng, rng.randrange(depth)) for _ in range(templates[0].count("{}"))]
    value = function(*(value for value, _ in parts))
    if not isinstance(value, mpmath.mpf) or not 1e-9 < abs(value) < 1e9:
        return formula(rng, depth)
    return value, [
        template.format(*(texts[style] for _, texts in parts))
        for style, template in enumerate(templates)
    ]


def test_every_style_gives_the_value_that_mpmath_computes():
    rng = random.Random(1)
    for _ in range(80 * ROUNDS):
        with mpmath.workdps(60):
            value, (python, hand, latex) = formula(rng, 4)
        expr = parse(python).formula
        point = {symbol: sympy.Float(POINT[symbol.name], 60) for symbol in expr.free_symbols}
        assert float(expr.xreplace(point).evalf(30)) == pytest.approx(float(value), rel=1e-12), (
            python
        )
        assert parse(hand).formula == expr, hand
        assert parse(f"${latex}$").formula == expr, latex


def test_trees_have_the_form_that_sympy_gives_them():
    # Unpickling rebuilds a tree with SymPy's own evaluation.
    rng = random.Random(2)
    for _ in range(60 * ROUNDS):
        text = formula(rng, 4)[1][0]
        # A max keeps the arguments that SymPy would find redundant.
        if "max" not in text:
            expr = parse(text).formula
            assert pickle.loads(pickle.dumps(expr)) == expr, text
