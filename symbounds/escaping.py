"""Keep a user's words as text in LaTeX and Markdown, and spell their letters one way."""

import re
import unicodedata

from symbounds.errors import BoundError

#: The Greek letters that LaTeX has a command for, by the command's name.
GREEK = dict(
    zip(
        re.findall(
            r"\w+",
            "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho "
            "sigma tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon "
            "Phi Psi Omega varepsilon vartheta varphi ell",
        ),
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩϵϑϕℓ",
        strict=True,
    )
)
_ABBREVIATIONS = {"eps": "epsilon"}
_SIGNS = {
    **{letter: name for name, letter in GREEK.items()},
    "ϵ": "epsilon", "µ": "mu", "≤": "le", "≥": "ge", "≠": "ne", "≈": "approx", "×": "times",
    "·": "cdot", "±": "pm", "∞": "infty", "√": "surd", "∈": "in", "→": "to", "‖": "|",
}  # fmt: skip
_SPECIAL = {
    **{character: "\\" + character for character in "#$%&_{}"},
    **{sign: rf"\ensuremath{{\{name}}}" for sign, name in _SIGNS.items()},
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}",
    # A bracket would open or close an optional argument.
    "[": "{[}", "]": "{]}",
    '"': "''", "`": "{`}", "‘": "{`}", "’": "'", "“": "``", "”": "''",
    "–": "--", "—": "---", "−": r"\ensuremath{-}", "…": r"\ldots{}",
    "ß": r"{\ss}", "ø": r"{\o}", "Ø": r"{\O}", "ł": r"{\l}", "Ł": r"{\L}", "æ": r"{\ae}",
    "Æ": r"{\AE}", "œ": r"{\oe}", "ı": r"{\i}",
    "²": r"\textsuperscript{2}", "³": r"\textsuperscript{3}",
}  # fmt: skip
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def escape(text: str) -> str:
    r"""Text as one line of ASCII LaTeX. A character that TeX's fonts lack shows its code point.

    >>> print(escape("Daumé's 5% of x_1"))
    Daum{\'{e}}'s 5\% of x\_1
    """
    return "".join(map(_character, re.sub(r"\s+", " ", unicodedata.normalize("NFC", text))))


def _character(character: str) -> str:
    if character in _SPECIAL:
        return _SPECIAL[character]
    if " " <= character <= "~":
        return character
    letter, *marks = list(unicodedata.normalize("NFKD", character))
    if letter.isascii() and letter.isalnum() and all(mark in _ACCENTS for mark in marks):
        for mark in marks:
            letter = f"{{\\{_ACCENTS[mark]}{{{letter}}}}}"
        return letter
    return f"(U+{ord(character):04X})"


def escape_markdown(text: str) -> str:
    """Text as one line of Markdown that opens no markup, HTML or maths."""
    return re.sub(r"[\\`*_\[\]<>&#|~$]|\s+", _markdown_character, text)


def _markdown_character(match: re.Match[str]) -> str:
    if match[0].isspace():
        return " "
    entity = f"&#{ord(match[0])};"
    # MathJax looks for its delimiters after entities are resolved, but not across elements.
    return f"<span>{entity}</span>" if match[0] in "$\\" else entity


def spell_greek(name: str) -> str:
    """A name with its Greek letters spelled out: η_0 is eta_0."""
    plain = unicodedata.normalize("NFKC", name.strip())
    return "".join(_SIGNS[letter] if letter in GREEK.values() else letter for letter in plain)


def checked_symbol(what: str, typed: object) -> str:
    """A user's LaTeX for one symbol, which cannot break out of the formula that it stands in."""
    latex = typed.strip(" ").strip("$").strip(" ") if isinstance(typed, str) else ""
    bare = re.sub(r"\\[^\\]", "", latex)
    while (shorter := re.sub(r"\{[^{}]*\}", "x", bare)) != bare and not re.search("[$%&#]", bare):
        bare = shorter
    if re.search(r"[{}$%&\\]|[_^]$", bare) or "#" in latex or not re.fullmatch("[ -~]+", latex):
        raise BoundError(
            f"{what}, {typed!r}, is not LaTeX for one symbol; "
            "use a raw ASCII string with matched braces and no $, %, & or #."
        )
    return latex


def unabbreviated(name: str) -> str:
    """With the usual short form of a Greek letter in full: eps_0 is epsilon_0."""
    stem, mark, rest = name.partition("_")
    return _ABBREVIATIONS.get(stem, stem) + mark + rest
