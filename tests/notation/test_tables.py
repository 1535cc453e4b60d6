from symbounds.notation.write.tables import Math, Table
from tests.tex import compile_document, needs_tex

TABLE = Table(
    ("bound", Math("epsilon", r"\epsilon")),
    [("A long heading of a group",), ("my_<b>&", Math("1e-9", "10^{-9}")), ("[50%] $", "-")],
    align="lr",
    notes=("#1 is <vacuous>.",),
)


def test_text_aligns_columns_and_lets_a_heading_run_over():
    assert repr(TABLE).splitlines() == [
        "bound    epsilon",
        "-------  -------",
        "",
        "A long heading of a group",
        "my_<b>&     1e-9",
        "[50%] $        -",
        "#1 is <vacuous>.",
    ]


def test_html_keeps_cells_as_text():
    html = TABLE._repr_html_()
    assert "my_&lt;b&gt;&amp;" in html
    assert "&lt;vacuous&gt;" in html
    assert "$10^{-9}$" in html
    assert "<span>$</span>" in html


@needs_tex
def test_latex_compiles_with_booktabs(tmp_path):
    assert r"my\_\textless{}b\textgreater{}\& & $10^{-9}$ \\" in TABLE.latex()
    assert compile_document(TABLE.latex(), tmp_path, ("booktabs",)).exists()
