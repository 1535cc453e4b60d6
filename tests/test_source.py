import subprocess

from symbounds.model.source import Source
from symbounds.theories import publications
from tests.tex import compile_document, needs_tex

SOURCES = [source for source in vars(publications).values() if isinstance(source, Source)]


def test_reference_in_words():
    assert str(publications.CAMPI_GARATTI) == (
        "Marco C. Campi and Simone Garatti. The exact feasibility of randomized solutions of "
        "uncertain convex programs. SIAM Journal on Optimization 19, 1211–1230, 2008."
    )
    assert str(publications.DAUME).startswith("Hal Daumé III. ")


def test_bibtex_protects_names_in_the_title():
    assert publications.MASSART_DKW.bibtex().splitlines() == [
        "@article{massart1990tight,",
        "  author = {Massart, Pascal},",
        "  title = {The tight constant in the {Dvoretzky--Kiefer--Wolfowitz} inequality},",
        "  journal = {The Annals of Probability},",
        "  volume = {18},",
        "  number = {3},",
        "  pages = {1269--1283},",
        "  year = {1990},",
        "}",
    ]


@needs_tex
def test_bibtex_reads_every_source_without_a_warning(tmp_path):
    (tmp_path / "sources.bib").write_text("\n".join(source.bibtex() for source in SOURCES))
    cited = "".join(rf"\cite{{{source.key}}} " for source in SOURCES)
    body = cited + r"\bibliographystyle{plain}\bibliography{sources}"
    compile_document(body, tmp_path)
    run = subprocess.run(["bibtex", "document"], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0 and "Warning" not in run.stdout, run.stdout
    assert (tmp_path / "document.bbl").read_text().count(r"\bibitem") == len(SOURCES)
    compile_document(body, tmp_path)
