"""A printed theorem has each hypothesis that it needs, and defines its symbols."""

import re

import pytest

import symbounds as sb

COMPLEX = [name for name, bound in sb.bounds.items() if r"\mathfrak" in bound.latex()]


def flowed(words):
    return " ".join(words.split())


def forms(bound):
    return [flowed(form) for form in (bound.theorem(), bound._repr_markdown_(), repr(bound))]


@pytest.mark.parametrize(
    ("names", "words"),
    [
        ("sgd_decaying", "starts anywhere in the domain"),
        ("sgd_strongly_convex", "starts in a closed convex domain"),
        ("occam occam_exact vc_realizable", "a hypothesis in the class"),
        ("scenario", "example is one convex constraint"),
        ("scenario", "objective is convex and fixed in advance"),
        ("least_squares", "predictors are linear"),
        ("hinge logistic", "for labels"),
        ("hinge logistic linear_l1 linear_l2 least_squares", "no intercept"),
        ("svm_vc svm_margin", "margin is the distance from the boundary"),
        ("no_free_lunch", "a target in the class"),
    ],
)
def test_a_hypothesis_shows_in_every_form(names, words):
    for name in names.split():
        assert all(words in form for form in forms(sb.bounds[name])), name


@pytest.mark.parametrize(
    ("name", "parameter", "latex", "words"),
    [
        ("pac_bayes_catoni", "c", "$c > 0$", "positive"),
        ("svm_margin", "gamma", r"$\gamma > 0$", "positive"),
        ("sgd_strongly_convex", "mu", r"$\mu > 0$", "positive"),
        ("anytime", "N0", "$N_0 > 0$", "positive"),
        ("vc", "d", r"$d \ge 1$", "at least 1"),
    ],
)
def test_a_domain_shows_in_every_form(name, parameter, latex, words):
    bound = sb.bounds[name]
    assert latex in flowed(bound.theorem()) and latex in bound._repr_markdown_()
    assert re.search(rf"^ +(Parameters +)?{parameter}  .*; .*{words}", repr(bound), re.MULTILINE)


def test_a_domain_follows_a_substitution():
    assert "> 0" not in sb.pac_bayes_catoni.subs(c=2).theorem()
    assert "$x > 0$" in flowed(sb.pac_bayes_catoni.subs(c="x").theorem())


def test_an_implicit_theorem_limits_what_may_be_claimed():
    # At k = 2, N = 3 and epsilon = -1 the binomial sum is -4, which is below every delta.
    assert r"whenever $\epsilon > 0$" in flowed(sb.scenario.theorem())
    assert r"$\overline{R(h)}$ is the limit" in flowed(sb.binomial_tail.theorem())


@pytest.mark.parametrize("name", COMPLEX)
def test_a_complexity_is_defined_in_the_theorems_letters(name):
    glossary = flowed(sb.bounds[name].theorem("mohri")).partition(r"\]")[2]
    assert r"\frac{1}{m} \sum_{i=1}^m" in glossary
    assert re.search(r"(class|set) \$\\mathcal F\$", glossary)
    assert ("z_i" in glossary) == (r"z_1, \dots, z_m" in glossary)


def test_the_empirical_complexity_has_its_own_symbol():
    theorem = flowed(sb.rademacher_empirical.theorem())
    assert r"2\hat{\mathfrak R}_S(\mathcal F)" in theorem and r"\mathfrak R_N" not in theorem
    assert "on the sample $S = " in theorem
    assert r"\hat{\mathfrak R}" not in sb.rademacher.theorem()


def test_the_prior_is_introduced():
    assert r"the prior $P$ is $\mathbb E_Q \ln" in flowed(sb.pac_bayes_kl.theorem("abu-mostafa"))


@pytest.mark.parametrize(
    "name", ["sgd_decaying", "vc_rademacher_abs", "pac_bayes_kl", "pac_bayes_mcallester"]
)
def test_a_changed_result_is_adapted_from_its_source(name):
    assert all("adapted from" in form.lower() for form in forms(sb.bounds[name]))


def test_an_adapted_source_is_the_same_publication():
    assert not any("adapted" in form.lower() for form in forms(sb.sgd))
    assert len({sb.sgd.source, sb.sgd_decaying.source}) == 1
    assert sb.sgd.source.bibtex() == sb.sgd_decaying.source.bibtex()
