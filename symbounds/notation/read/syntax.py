"""Tokens as a tree, by the grammar in grammar.lark."""

from functools import cache
from typing import TypeAlias

from lark import Lark, Token, Tree, UnexpectedToken

from symbounds.notation.read.limits import Unreadable

Node: TypeAlias = "Tree[Token] | Token"

STRAY_RELATION = "A relation stands between two whole sides; complete them, outside all brackets"
_OUT_OF_PLACE = {
    "$END": "The formula stops short; a number or a name must follow",
    "_COMMA": "A comma parts only the arguments of a function; give one formula",
    "RELATION": STRAY_RELATION,
    "POSTFIX": "This sign has no clear argument; add brackets",
    "SCRIPT": "This exponent has no clear base; add brackets",
    "POWER": "This exponent has no clear base; add brackets",
}


@cache
def _parser() -> Lark:
    return Lark.open("grammar.lark", rel_to=__file__, start="chain", parser="lalr", lexer="basic")


def syntax_tree(tokens: list[Token], length: int) -> Tree[Token]:
    parser = _parser().parse_interactive("")
    try:
        for token in tokens:
            parser.feed_token(token)
        tree: Tree[Token] = parser.feed_token(Token("$END", "", length))
    except UnexpectedToken as error:
        reason = _OUT_OF_PLACE.get(error.token.type, "A number or a name is missing; add it")
        raise Unreadable(reason, start_of(error.token)) from None
    return tree


def kind_of(node: Node) -> str:
    """A tree's rule, or a token's type."""
    return node.type if isinstance(node, Token) else node.data


def parts_of(node: Node) -> list[Node]:
    return [] if isinstance(node, Token) else node.children


def first_token(node: Node) -> Token:
    while not isinstance(node, Token):
        node = node.children[0]
    return node


def start_of(node: Node) -> int:
    return first_token(node).start_pos or 0
