"""A value with a margin, a ± b, which is read as the pair (a − b, a + b)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import takewhile

from exactreg.maths import tree
from exactreg.maths.tree import Node
from exactreg.reading.homework.tokens import (
    BREAK,
    CLOSERS,
    COMPARISON,
    OPENERS,
    OPERATORS,
    STOP,
    TIGHT,
    WORD,
    Token,
    bracketed,
    with_depths,
)

PLUS_OR_MINUS = ("±", "∓", r"\pm", r"\mp")
_IN_A_SUM = frozenset({"NUMBER", "ATOM", "FUNC", "FRAC", "MARK", *OPERATORS})
_LONGEST_UNIT = 12  # in tokens


def centre_and_margin(node: Node | None) -> tuple[Node, Node] | None:
    """The a and the b of a pair that was typed as a ± b."""
    match node and tree.items_of(node):
        case (tree.Sum((*centre, tree.Neg(margin))), tree.Sum((*same_centre, same_margin))):
            if centre == same_centre and margin == same_margin:
                return tree.Sum(tuple(centre)) if centre[1:] else centre[0], tree.ungrouped(margin)
    return None


def pair_of(low: Sequence[Token], high: Sequence[Token], place: Token) -> list[Token]:
    return bracketed([*low, place.beside(","), *high], place)


def _sum_beside(tokens: Sequence[Token], positions: range) -> list[int]:
    """Those of the positions that belong to one sum, going outwards from a sign."""
    inward, outward = (OPENERS, CLOSERS) if positions.step > 0 else (CLOSERS, OPENERS)
    found, depth = [], 0
    for index in positions:
        kind = tokens[index].kind
        depth += (kind in inward) - (kind in outward)
        if depth < 0 or kind in (BREAK, STOP) or not (depth or kind in _IN_A_SUM or kind in outward):
            break
        found.append(index)
    return sorted(found)


def with_margins_as_pairs(tokens: Sequence[Token], is_inference: bool) -> Iterator[Token]:
    """a ± b as the pair (a − b, a + b). Outside inference, 5 ± √17 and (5 ± 3)/2 are two roots, and stay."""
    done = 0
    for index, (depth, token) in enumerate(with_depths(tokens)):
        if token.kind != COMPARISON or token.value not in PLUS_OR_MINUS or index < done:
            continue
        before = _sum_beside(tokens, range(index - 1, done - 1, -1))
        after = _sum_beside(tokens, range(index + 1, len(tokens)))
        centre, margin = ([tokens[k] for k in each] for each in (before, after))
        if not is_inference and margin[1:] and isinstance(margin[0].value, Decimal) and margin[1].gap != TIGHT:
            margin = margin[:1] if _is_unit(margin[1:]) else margin
        is_plain = not depth and any(each.has_digits for each in margin) and all(each.kind != "FUNC" for each in margin)
        if centre and margin and (is_inference or is_plain or isinstance(centre[-1].value, Decimal)):
            low, high = ([*centre, token.beside(sign), *bracketed(margin, token)] for sign in "-+")
            yield from (*tokens[done : before[0]], *pair_of(low, high, centre[0]))
            done = after[-1] + 1
            if unit := _unit_after(tokens, done):
                yield tokens[done]
                done += 1 + unit
    yield from tokens[done:]


def _is_unit(tokens: Sequence[Token]) -> bool:
    """Whether they are like m/s², and unlike the x of (1.4 ± 0.2) x."""
    are_parts = all(token.kind in ("/", "^", "-", "NUMBER") or token.name not in ("", "x", "t") for token in tokens)
    return bool(tokens and tokens[0].name) and are_parts


def _unit_after(tokens: Sequence[Token], closer: int) -> int:
    """How many tokens the m/s of (1.4 ± 0.2) m/s has, given the position of the closing bracket."""
    following = tokens[closer + 1 : closer + _LONGEST_UNIT]
    rest = list(takewhile(lambda token: token.kind not in (BREAK, STOP, WORD, ",", ";"), following))
    return len(rest) if _is_unit(rest) and tokens[closer].kind == ")" else 0
