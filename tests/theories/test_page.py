from tests.theories.page import PATH, page


def test_the_catalogue_page_is_current():
    assert PATH.read_text(encoding="utf-8") == page(), "Run `python -m tests.theories.page`."
