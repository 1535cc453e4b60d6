"""Rigorous enclosures of the special functions, at Arb's current precision.

Each returns NaN where its argument is outside the domain, or is too wide to tell.
"""

from flint import acb, arb, ctx, fmpz

from symbounds.numeric.precision import Precision

NAN = arb.nan()

#: A binomial tail is summed while its spread is at most this, and integrated beyond.
_SUMMED_VARIANCE = 4000


def is_probability(p: arb) -> bool:
    return bool(p >= 0 and p <= 1)


def kl(q: arb, p: arb) -> arb:
    if not (is_probability(q) and is_probability(p)):
        return NAN
    total = arb(0)
    for a, b in ((q, p), (1 - q, 1 - p)):
        if a == 0:
            continue
        if b == 0:
            return arb.pos_inf() if a > 0 else NAN
        total += a * (a / b).log()
    return total


def kl_inverse(q: arb, c: arb) -> arb:
    return q - (1 - q) * (-_kl_inverse_exponent(q, c)).expm1()


def kl_inverse_complement(q: arb, c: arb) -> arb:
    """``1 - kl_inverse(q, c)``, accurate however small it is."""
    return (1 - q) * (-_kl_inverse_exponent(q, c)).exp()


def _kl_inverse_exponent(q: arb, c: arb) -> arb:
    """The t with kl(q, p) = c at 1 - p = (1 - q)*exp(-t). In t, kl is convex and increasing."""
    if not (is_probability(q) and c >= 0 and c.is_finite()):
        return NAN
    if c == 0 or q == 1:
        return arb(0)
    if q == 0:
        return c
    if not (q > 0 and q < 1 and c > 0):
        return NAN

    def excess(t: arb, q: arb, c: arb) -> arb:
        return (1 - q) * t - q * (-(1 - q) * (-t).expm1() / q).log1p() - c

    bits = ctx.prec
    cancelled = max(0, -_exponent(c))
    if cancelled > 2 * bits - _exponent(q):
        # The gap is below the precision, and kl(q, p) >= (p - q)**2/(2*p) bounds it well enough.
        return arb(0).union(-(-((2 * q * c).sqrt() + 2 * c) / (1 - q)).log1p())
    cancelled = min(cancelled, 20_000)
    with Precision(bits + 30 + cancelled):
        q0, c0 = q.mid(), c.mid()
        t = (c0 - q0 * q0.log()) / (1 - q0)
        gap = (2 * q0 * c0).sqrt() + 2 * c0
        if gap < 1 - q0:
            t = t.min(-(-gap / (1 - q0)).log1p())
        for _ in range(200):
            gap = -(1 - q0) * (-t).expm1()
            step = excess(t, q0, c0) * (q0 + gap) / gap
            t = (t - step).mid()
            if not abs(step.mid()) > t * arb((1, -bits)):
                break
        for lost in range(0, bits, max(6, bits // 32)):
            radius = (t * arb((1, lost - bits))).mid()
            if excess(t - radius, q, c) < 0 and excess(t + radius, q, c) > 0:
                return arb(t, radius)
    return NAN


def _exponent(x: arb) -> int:
    """About log2 of the midpoint's size."""
    mantissa, exponent = x.mid().man_exp()
    return int(mantissa.bit_length() + exponent)


def _count(x: arb) -> int | None:
    if not abs(x) < arb((1, 4096)):
        return None
    whole = x.unique_fmpz() if x.is_exact() else None
    whole = x.floor().unique_fmpz() if whole is None else whole
    return None if whole is None else int(whole)


def _log_binomial(n: arb, k: arb) -> arb:
    return (n + 1).lgamma() - (k + 1).lgamma() - (n - k + 1).lgamma()


def binomial(n: arb, k: arb) -> arb:
    if not (n >= 0 and k >= 0 and n < arb((1, 4096))):
        return NAN
    if k > n and n.is_integer() and k.is_integer():
        return arb(0)
    if not k <= n:
        return NAN
    with Precision(ctx.prec + max(_exponent(n), 0) + 20):
        return _log_binomial(n, k).exp()


def binomial_sum(n: arb, d: arb) -> arb:
    size = _count(n)
    if size is None:
        return NAN
    return binomial_cdf(d, n, arb(0.5)) * arb((1, size))


def binomial_cdf(k: arb, n: arb, p: arb) -> arb:
    heads, tosses = _count(k), _count(n)
    if heads is None or tosses is None or tosses < 0 or not is_probability(p):
        return NAN
    if heads < 0:
        return arb(0)
    if heads >= tosses or p == 0:
        return arb(1)
    if p == 1:
        return arb(0)
    bits = ctx.prec
    with Precision(bits + tosses.bit_length() + 20):
        if not p.is_exact():
            # The tail falls with p. Its ends are far tighter than the ball's own arithmetic.
            return _near(heads, tosses, p, bits)
        return _cdf(heads, tosses, p, bits)


def _near(k: int, n: int, p: arb, bits: int) -> arb:
    """The tail at the midpoint, widened by its slope over the ball."""
    slope = (n - k) * _pmf(k, n, p, 1 - p) / (1 - p)
    return _cdf(k, n, p.mid(), bits) + slope * arb(0, p.rad())


def _cdf(k: int, n: int, p: arb, bits: int) -> arb:
    if k < n * p:
        return _lower_tail(k, n, p, 1 - p, bits)
    return 1 - _lower_tail(n - k - 1, n, 1 - p, p, bits)


def _pmf(k: int, n: int, p: arb, q: arb) -> arb:
    return (_log_binomial(arb(n), arb(k)) + k * p.log() + (n - k) * q.log()).exp()


def _lower_tail(k: int, n: int, p: arb, q: arb, bits: int) -> arb:
    """P(at most k heads), for k at or below the mean, where the terms fall from the last one."""
    odds = q / p
    if k * (n - k) > _SUMMED_VARIANCE * n and odds * k / (n - k + 1) > 0.9:
        return (n - k) * _pmf(k, n, p, q) / q * _beta_integral(k, n - k - 1, p, q, bits)
    term = total = arb(1)
    negligible = arb((1, -bits))
    for i in range(k, 0, -1):
        ratio = odds * i / (n - i + 1)
        term *= ratio
        total += term
        if term < negligible and ratio < 1:
            total += arb(0, (term * ratio / (1 - ratio)).upper())
            break
    return total * _pmf(k, n, p, q)


def _beta_integral(a: int, b: int, p: arb, q: arb, bits: int) -> arb:
    """The integral of (1 + u/p)**a * (1 - u/q)**b over 0 <= u <= q. Its log is concave."""
    slope = a / p - b / q
    curvature = a / p**2 + b / q**2
    scale = (1 / (abs(slope) + curvature.sqrt())).mid()

    def log_integrand(u: arb | acb) -> arb | acb:
        return a * (u / p).log1p() + b * (-u / q).log1p()

    def integrand(z: acb, _analytic: bool) -> acb:
        u = z * scale
        if not 2 * abs(u) < p.min(q):
            return acb(NAN)
        if z.rad() < arb((1, -bits // 2)):
            return log_integrand(u).exp()
        # On a wide ball the two logs would not cancel; |log1p(x) - x| <= |x|**2 does it for them.
        spread = (curvature * abs(u).upper() ** 2).upper()
        return (slope * u + acb(arb(0, spread), arb(0, spread))).exp()

    end = fmpz(8)
    while log_integrand(end * scale) > -0.7 * bits:
        end += end // 4
    at_end = log_integrand(end * scale)
    # By concavity the rest lies under the chord from 0 through the end.
    rest = arb(0, (at_end.exp() * end / -at_end).upper()) if at_end < 0 else NAN
    tolerance = arb((1, -bits))
    limits = {"rel_tol": tolerance, "abs_tol": tolerance, "eval_limit": 40_000}
    try:
        body = acb.integral(integrand, 0, end, **limits)
    except SystemError as wrapper:  # python-flint wraps an interrupt in the integrand.
        raise wrapper.__cause__ or wrapper from None
    return (body.real + rest) * scale
