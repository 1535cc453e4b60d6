"""Derivations as text, LaTeX and Markdown."""

import pytest

import symbounds as sb
from symbounds.defaults.settings import BATCH_LEARNING
from symbounds.derivation.lemma import strict
from symbounds.derivation.terms import typesetter
from symbounds.notation.write.text import show
from symbounds.theories.lemmas import THEORY
from tests.derivation.scripts import NAMES, trace
from tests.tex import compile_document, needs_tex

AWKWARD = r"50% of $x_1 & \input{secret} <b>#"


def occam():
    proof = sb.Derivation("P(risk > epsilon)", like=sb.occam, assuming="epsilon <= 1")
    proof.union_bound().apply("independence").apply("one_example")
    return proof.step("<=", "H*exp(-epsilon*N)", "a tangent").solve()


def test_the_reasons_stand_in_the_margin():
    rows = occam().latex().splitlines()
    assert rows[0] == r"\begin{align*}"
    assert rows[1] == (
        r"  \Pr[R(h) > \epsilon] &\le |\mathcal H| p_N(\epsilon) \tag*{cited: union bound} \\"
    )
    assert rows[4].endswith(r"\tag*{proved: a tangent}")


def test_a_notation_reaches_inside_the_terms():
    latex = occam().latex("shalev-shwartz")
    assert r"\Pr[L_{\mathcal D}(h) > \epsilon]" in latex
    assert r"p_m(\epsilon)" in latex
    assert "R(h)" not in latex


def test_the_conclusion_lists_all_that_it_rests_on():
    conclusion = " ".join(repr(occam()).split("\n\n")[1].split())
    for assumption in ("at most H hypotheses", "no error", "identically distributed", "0-1 loss"):
        assert assumption in conclusion
    assert "union bound (Shalev-Shwartz and Ben-David 2014)" in conclusion
    assert "epsilon <= 1" in conclusion


def test_a_reason_stays_text():
    proof = sb.Derivation("x").step("<=", "x + 1", AWKWARD)
    assert r"50\% of \$x\_1 \& \textbackslash{}input\{secret\}" in proof.latex()
    margin = proof._repr_markdown_().split(r"\tag*{")[1].split("}\n")[0]
    assert "input" in margin
    assert not set(margin) & set("\\${}<>")


@pytest.mark.parametrize("name", NAMES)
def test_each_printed_line_reads_back(name):
    proof = trace(name)[0]
    given = {"vc": "2*N >= d", "sauer_shelah": "N >= d", "vc_rademacher": "N >= d"}
    for step in proof.steps:
        again = sb.Derivation(show(step.expr), assuming=given.get(name, "epsilon <= 1"))
        assert again.step("=", step.expr).steps[0].status == "proved"


@needs_tex
def test_proofs_fit_a_plain_article(tmp_path):
    own = sb.Derivation("P(X_1 > u)", random="X_1", terms="my_cover", assuming="u > 0")
    own.step("<=", "my_cover(u)", AWKWARD, assumed=True)
    own.step("<=", "my_cover(u) + 1", "a long reason that goes on and on, " * 6)
    proofs = [own, sb.Derivation("x"), *(trace(name)[0] for name in NAMES)]
    body = "\\sloppy\n" + "\n\n".join(proof.latex("mohri") for proof in proofs)
    write = typesetter("default", BATCH_LEARNING, THEORY.terms)
    for lemma in sb.lemmas.values():
        body += "".join(rf"\[{write(form.right.xreplace({strict: 1}))}\]" for form in lemma.forms)
    log = compile_document(body, tmp_path).with_suffix(".log").read_text(errors="replace")
    assert "Overfull \\hbox" not in log
