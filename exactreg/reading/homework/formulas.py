"""The tokens of one formula as a tree. Notation that only homework has is spelt out first, for the one grammar."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import takewhile

from flint import fmpq

from exactreg.errors import InputError
from exactreg.maths.tree import Approximate, Brackets, Call, Matrix, Name, Neg, Node, Power
from exactreg.patterns import regex
from exactreg.reading.formulas.grammar import parse_pieces
from exactreg.reading.formulas.lexer import Piece
from exactreg.reading.homework.tokens import (
    BREAK,
    CLOSERS,
    NABLA,
    NORM,
    OPENERS,
    PARTIAL,
    SIGMA,
    TIGHT,
    Token,
    bracketed,
    group_end,
    unfenced,
)

# One letter for each token, so that a pattern can be matched against a formula: n is a name, and d is ∂ or d.
_DERIVATIVE = regex(r"F\(d(?P<f>n)(?:\([n,]*\))?\)\(d(?P<v>n)\)|d(?P<g>n)(?:\([n,]*\))?/d(?P<w>n)")
_DERIVATIVE_OF_WHAT_FOLLOWS = regex(r"(?:F\(d\)\(d(?P<v>n)\)|d/d(?P<w>n))(?P<f>.+)")
_SECOND_DERIVATIVE = regex(r"(?:F\()?d\?(?:\?|\(\?\))n(?:\)\(|/\(?)dn(?:dn|\?\?|\?\(\?\))\)?")
_LONGEST = 4_000
_NEED_NO_BRACKETS = ("det", "rank", "nullity", "adj", "cof", "rref")


def _letter(token: Token) -> str:
    if token.kind == PARTIAL or token.name in ("d", "delta"):
        return "d"
    return "n" if token.name else token.kind[0] if token.kind in ("FRAC", "(", ")", "/", ",") else "?"


def _with_derivatives(tokens: list[Token]) -> list[Token]:
    """∂E/∂b as the call derivative(E, b)."""
    letters = "".join(map(_letter, tokens))
    if _SECOND_DERIVATIVE.fullmatch(letters):
        function, *variables = (token.value for token in tokens if _letter(token) == "n")
        first = Call("derivative", (function, variables[0]))
        return [tokens[0].turned_into("ATOM", Call("derivative", (first, variables[-1])))]
    if found := _DERIVATIVE_OF_WHAT_FOLLOWS.fullmatch(letters):
        variable, place = tokens[found.start("v" if found["v"] else "w")], tokens[0]
        arguments = [*tokens[found.start("f") :], place.beside(","), variable]
        return [place.beside("FUNC", "derivative"), *bracketed(arguments, place)]
    for found in reversed(list(_DERIVATIVE.finditer(letters))):
        function, variable = (tokens[found.start(group)].value for group in (("f", "v") if found["f"] else ("g", "w")))
        call = Call("derivative", (function, variable))
        tokens[found.start() : found.end()] = [tokens[found.start()].turned_into("ATOM", call)]
    return tokens


def _product_end(tokens: Sequence[Token], start: int) -> int:
    """Where the product that a Σ or a `det` without brackets applies to ends."""
    index = start
    while index < len(tokens):
        token, following = tokens[index], tokens[index + 1 : index + 2]
        if token.kind in OPENERS:
            index = group_end(tokens, index)
            if (
                index < len(tokens)
                and tokens[index].kind in ("*", "/")
                and tokens[start - 1].gap == tokens[start].gap == TIGHT
            ):
                break  # sum(x) * n
        elif token.kind == "^":
            index += 1 + (bool(following) and following[0].kind == "-")
            index = group_end(tokens, index)
        elif (
            token.kind in ("ATOM", "MARK", "FUNC", "FRAC")
            or (token.kind == "NUMBER" and index == start)
            or (token.kind in ("*", "/") and following and _is_column(following[0], token.kind))
        ):
            index += 1
        else:
            break
    return index


def _is_column(token: Token, operator: str) -> bool:
    """Whether a Σ reaches over this factor, as it does over y in Σx·y but not over n in Σx/n."""
    if operator == "/":
        return token.name[:1] in ("x", "y", "t") and "bar" not in token.name
    return token.kind == "(" or token.name not in ("", "n", "N")


def _with_calls(tokens: Sequence[Token]) -> Iterator[Token]:
    """Σxy, ∇E, ‖r‖ and ⟨a, b⟩ as calls with brackets."""
    closing: list[int] = []
    norms = 0
    for index, token in enumerate([*tokens, Token("end", None, 0)]):
        while closing and closing[-1] == index:
            yield tokens[closing.pop() - 1].beside(")")
        after = tokens[index + 1].kind if index + 1 < len(tokens) else "end"
        is_bare = token.kind == "FUNC" and token.value in _NEED_NO_BRACKETS and after not in OPENERS
        is_bare |= token.kind == "FUNC" and token.value == "rank" and after == "["
        if after in ("end", ")") and token.kind in ("FUNC", NABLA):
            yield token.turned_into("ATOM", Name(token.value if token.kind == "FUNC" else "grad"))
        elif token.kind in (SIGMA, NABLA) or is_bare:
            function = {SIGMA: "sum", NABLA: "gradient"}.get(token.kind, token.value)
            yield from (token.turned_into("FUNC", function), token.beside("("))
            # sum(x)^2 squares the sum, while Σ(x − 2)² sums the squares.
            is_call = after == "(" and group_end(tokens, index + 1) == index + 4 and token.value is None
            end = index + 4 if is_call else max(_product_end(tokens, index + 1), index + 1)
            closing.append(min([end, *closing]))
        elif token.kind == NORM:
            norms += 1
            yield from (token.turned_into("FUNC", "norm"), token.beside("(")) if norms % 2 else (token.beside(")"),)
        elif token.kind == "⟨":
            inside = takewhile(lambda each: each.kind != "⟩", tokens[index:])
            is_mean = not any(each.kind in (",", "|") for each in inside)  # the ⟨xy⟩ of physics
            yield from (token.turned_into("FUNC", "mean" if is_mean else "inner"), token.beside("("))
        elif after == "%" and token.kind == "NUMBER" and is_whole(token.value) and tokens[index - 1].kind != "*":
            yield token.turned_into("NUMBER", Approximate(int(token.value.p)))  # 94% is rounded, but · 100% is not
        elif token.name == "sigma" and after == "(":
            yield token.turned_into("FUNC", "sigma")
        elif token.kind != "end":
            yield token.turned_into(
                {"⟩": ")", "{": "(", "}": ")", BREAK: "\n"}.get(token.kind, token.kind), token.value
            )


def _with_brackets_settled(tokens: Sequence[Token]) -> list[Token]:
    """(0, 1 | 2) is a row, whatever its brackets, and (3 | 1) a point. The square ones of [a + b −2]² only group."""
    found = list(tokens)
    for start in (index for index, token in enumerate(tokens) if token.kind in "(["):
        end = group_end(tokens, start)
        kinds = [token.kind for token in tokens[start + 1 : end - 1]]
        is_row = kinds.count("|") == 1 and "," in kinds and set(kinds) <= {"NUMBER", "-", "/", ",", "|"}
        is_squared = [each.value for each in tokens[end : end + 3] if each.kind != "("][:2] == [None, 2]
        is_squared = is_squared and tokens[end].kind == "^" and not {",", ";", "|", "&", BREAK} & set(kinds)
        if tokens[start].kind == "(" and "|" in kinds and re.fullmatch(r"(-?NUMBER(/NUMBER)?(\||$))+", "".join(kinds)):
            found[start:end] = [each.turned_into(",") if each.kind == "|" else each for each in tokens[start:end]]
        elif is_row or (is_squared and tokens[start].kind == "[" and {"+", "-"} & set(kinds[1:])):
            opener, closer = "[]" if is_row else "()"
            found[start], found[end - 1] = tokens[start].turned_into(opener), tokens[end - 1].turned_into(closer)
    return found


def _with_blocks_joined(tokens: list[Token]) -> list[Token]:
    """Two matrices side by side in one pair of brackets, which is a way to typeset a bar, as one matrix."""
    bare = unfenced(tokens)
    if len(bare) == 1 and bare[0].is_matrix and tokens[0].kind in OPENERS and tokens[-1].kind in CLOSERS:
        return bare
    inner = [token for token in tokens[1:-1] if token.kind not in ("|", BREAK)]
    is_fenced = len(tokens) > 3 and tokens[0].kind in OPENERS and tokens[-1].kind in CLOSERS
    if not is_fenced or len(inner) != 2 or not all(token.is_matrix for token in inner):
        return tokens
    left, right = (token.value for token in inner)
    has_bar = any(token.kind == "|" for token in tokens)
    if len(left.rows) != len(right.rows) or (not has_bar and len(left.rows) == len(left.rows[0]) == 1):
        return tokens
    rows = tuple(a + b for a, b in zip(left.rows, right.rows, strict=True))
    is_product = not has_bar and tokens[0].kind == "(" and len(right.rows[0]) > 1
    return tokens if is_product else [inner[0].turned_into("ATOM", Matrix(rows, len(left.rows[0]), lines=left.lines))]


def with_decimal_commas(tokens: Sequence[Token]) -> list[Token]:
    """1,5 as 1.5, for places where a list is unlikely. 1,2,3 stays a list."""
    found: list[Token] = []
    for index, token in enumerate(tokens):
        before = found[-2:]
        is_pair = [each.kind for each in before] == ["NUMBER", ","] and token.kind == "NUMBER" and token.gap == TIGHT
        in_list = index + 2 < len(tokens) and tokens[index + 1].kind == "," and tokens[index + 2].gap == TIGHT
        in_list |= len(found) > 2 and found[-3].kind == "," and found[-2].gap == TIGHT
        if is_pair and not in_list and isinstance(before[1].value, int) and is_whole(before[0].value):
            digits = f"{before[0].value}.{str(token.value).zfill(before[1].value)}"
            found[-2:] = [before[0].turned_into("NUMBER", Decimal(digits))]
        else:
            found.append(token)
    return found


def _parsed(tokens: Sequence[Token], as_matrix: bool) -> tuple[Node, ...] | None:
    if len(tokens) > _LONGEST:
        return None
    spelt = _with_calls(_with_derivatives(_with_blocks_joined(_with_brackets_settled(tokens))))
    pieces = [Piece(token.kind, token.value, token.line, token.gap != TIGHT) for token in spelt]
    # A column such as [1/8 - 15 s; s] has spaces inside its entries.
    for spaces_split in (True, False) if any(piece.kind in ("[", ";") for piece in pieces) else (True,):
        try:
            return parse_pieces(pieces, "", lambda line: line, as_matrix=as_matrix, spaces_split=spaces_split)
        except InputError:
            continue
    return None


def formula_of(tokens: Sequence[Token], single: bool = False) -> Node | None:
    """The formula, or None if the tokens make none. Unless it must be `single`, several between commas are a tuple."""
    if single:
        tokens = with_decimal_commas(tokens)
    kinds = [token.kind for token in tokens]
    if kinds in (["NUMBER"], ["ATOM"], ["-", "NUMBER"]):  # most entries of most matrices
        value: Node = tokens[-1].value
        return Neg(value) if kinds[0] == "-" else value
    items = _parsed(tokens, as_matrix=False) if tokens else None
    if items is None and kinds[:1] == ["("] and kinds[-1] == ")":  # (1 2 3), with no commas
        return row_of(tokens[1:-1])
    if items is None and kinds[:1] == ["("] and kinds[-2:] == [")", "MARK"] and (row := row_of(tokens[1:-2])):
        return Power(row, tokens[-1].value)  # (1 2 3)ᵀ
    if not items or (single and items[1:]):
        return None
    return Brackets(items) if items[1:] else items[0]


def row_of(tokens: Sequence[Token]) -> Matrix | None:
    """The tokens as a matrix without brackets, such as 3 9 | 10."""
    items = _parsed(tokens, as_matrix=True) if tokens else None
    return items[0] if items and isinstance(items[0], Matrix) else None


def is_whole(node: Node) -> bool:
    return isinstance(node, fmpq) and node.q == 1
