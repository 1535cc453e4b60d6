"""No proof and no counterexample may disagree with mpmath."""

from collections import Counter
from fractions import Fraction

import pytest

import symbounds as sb
from symbounds.prover import prover
from symbounds.prover.claims import read_claim
from symbounds.prover.samples import Samples
from tests.prover.oracle import Maker, TooLarge, Undefined, holds, margin, words


def random_claims(seeds):
    for seed in seeds:
        maker = Maker(seed)
        if claim := maker.claim():
            yield maker, claim, [words(fact) for fact in maker.assumptions]


def clear_failure(maker, claim):
    """A point at which the claim is undefined, or false by more than rounding."""
    for point in maker.points(100):
        try:
            if margin(claim[0], claim[2], point) < 0:
                return point
        except Undefined:
            return point
        except TooLarge:
            continue
    return None


def test_verdicts_on_random_claims(monkeypatch):
    monkeypatch.setattr(prover, "_LONG_PROOF", 0)
    monkeypatch.setattr(prover, "_HUNT", 10_000)
    monkeypatch.setattr(prover, "_SHORT_PROOF", 5_000)
    counts = Counter()
    for maker, claim, assuming in random_claims(range(100)):
        verdict = sb.prove(words(claim), assuming=assuming)
        counts[verdict.status] += 1
        if verdict.status == "proved":
            assert clear_failure(maker, claim) is None, verdict
        elif verdict.status == "refuted":
            point = dict.fromkeys(maker.names, Fraction(1))
            point |= {name: Fraction(value) for name, value in verdict.counterexample.items()}
            assert maker.admits(point), verdict
            assert "N" not in point or (point["N"] >= 1 and point["N"].denominator == 1)
            if verdict.undefined:
                with pytest.raises(Undefined):
                    holds(claim, point)
            else:
                assert not holds(claim, point), verdict
    assert min(counts["proved"], counts["refuted"]) >= 20


NEAR_MISSES = [
    ("1 + x < exp(x)", []),
    ("exp(-2*x) <= 1 - x", ["0 <= x <= 0.8"]),
    ("x*log(x) > -1/e", ["x > 0"]),
    ("x*log(x) <= 0", ["0 <= x <= 1"]),
    ("1/x <= 1", ["x**2 >= 1/4"]),
    ("sqrt(x*y) == sqrt(x)*sqrt(y)", ["x*y >= 0"]),
    ("sqrt(x**2) <= x", []),
    ("x - floor(x) > 0", ["0 < x <= 1"]),
    ("floor(x) >= x - 1/2", ["0 <= x <= 1"]),
    ("x**y <= x", ["0 <= x <= 1", "y >= 0"]),
    ("2*x <= 2**x", ["x >= 1"]),
    ("(1 + 1/N)**N <= 2.718", []),
    ("a*x**2 + b*x + c >= 0", ["b**2 <= 4*a*c", "a >= 0"]),
    ("x + y < 3", ["2*x + y <= 4", "x + 2*y <= 5"]),
    ("kl(q, p) <= 100", ["0 <= q <= 1", "0 <= p <= 1"]),
    ("exp(-kl(q, p)) > 0", ["0 <= q <= 1", "0 <= p <= 1"]),
    ("floor(1 - exp(-kl(q, p))) <= 0", ["0 <= q <= 1", "0 <= p <= 1"]),
    ("kl(q, p)/(1 + kl(q, p)) <= 1", ["q == 1/2", "p == 0"]),
    ("x*kl(q, p) >= 0", ["q == 1/2", "p == 0", "x >= 0"]),
    ("kl_inverse(q, c) <= q + sqrt(c/3)", ["0 < q < 1", "c > 0"]),
    ("binomial_sum(N, d) <= (e*N/d)**d", []),
    ("binomial_cdf(N*q, N, p) <= exp(-N*kl(q, p))", ["0 < q < 1", "0 < p < 1"]),
]


def test_the_rules_alone_prove_nothing_false(monkeypatch):
    """Samples hide a faulty rule by turning false goals away, so here they let all through."""
    false = list(NEAR_MISSES)
    for maker, claim, assuming in random_claims(range(100, 200)):
        if clear_failure(maker, claim):
            false.append((words(claim), assuming))
    assert len(false) >= 35
    monkeypatch.setattr(Samples, "allow", lambda self, sign: True)
    for claim, assuming in false:
        assert prover._try_to_prove(read_claim(claim, assuming)[0], 4_000) is None, (
            claim,
            assuming,
        )
