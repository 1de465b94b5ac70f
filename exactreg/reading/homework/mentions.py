"""Which numbers in prose are figures of the working. "The slope is 1.5" states one; "Section 1.5" does not."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from flint import fmpq

from exactreg.maths import tree
from exactreg.patterns import regex
from exactreg.reading.homework.statements import Mention, Side
from exactreg.reading.homework.tokens import JUNK, RELATIONS, TIGHT, WORD, Token
from exactreg.structs import replace

_LINKS = frozenset(
    "is are equals equal be was were of to about approximately roughly exactly then thus therefore hence so :".split()
)
_RESULTS = frozenset("is are equals gives get giving obtain yields becomes".split())
_NUMBERED = regex(
    r"(?i)(exercise|problem|question|example|section|chapter|theorem|lemma|definition|figure|fig|table|equation|eq|page"
    r"|column|rows"
    r"|part|step|homework|hw|lecture|version|python|no|§|proposition|corollary|remark|formula|task|week|sec|ch|p)s?"
)
_COUNTED = regex(r"(?i)(point|mark|pt|hour|minute|credit|decimal|digit|place|d|s)s?")
LARGEST_COUNT = 12  # a whole number up to this may only count something, such as rows or steps
_PLACES = regex(
    r"(?i)^(po[sz]i|pozyc|entr|[eé]l[eé]m|pivot|cell|spot|slot|place|stelle|eintrag|элемент|позиц)|位置|元素|성분"
)
_SECTION_AFTER = regex("[节節章절장]")  # Chinese, Japanese and Korean put the word after the number
_CHANGES = frozenset("twice half double thrice times minus negative square squared root reciprocal log".split())
_CHANGES_WITH_OF = frozenset(
    "absolute magnitude modulus opposite inverse sum mean average variance deviation third quarter".split()
)
_SHARE = regex(r"of (?:the )?(?:total |observed )?varia(?:nce|tion|bility)")
_NAMES_OF_POINTS = frozenset("GMP")


def mention_of(
    side: Side, tokens: Sequence[Token], before: Sequence[Token], following: Sequence[Token]
) -> Mention | None:
    """`before` holds the last tokens of the sentence so far, and `following` those of its next few clauses."""
    words = [token.value if token.kind in (WORD, ":") else token.name for token in reversed(before)]
    links = next((index for index, word in enumerate(words) if word.lower() not in _LINKS), len(words))
    about = tuple(word for word in words[links:] if word not in ("", ":"))
    is_result = any(word.lower() in _RESULTS for word in words[: links + 1]) or ":" in words[:1]
    is_after_equals = bool(before) and before[-1].kind in RELATIONS  # what it is equal to could not be read
    links, is_result = links or is_after_equals, is_result or is_after_equals
    match side.node:
        case tree.Product((fmpq(), tree.Brackets((_, _, *_)) as vector)) if words and tokens[1].gap != TIGHT:
            side = Side(vector, side.lines)  # Epoch 2 (0.4, 1.2)
    side = _with_points_as_rows(side)
    mention = Mention(side, about, linked=is_result and links > 0)
    is_family = mention.linked and isinstance(side.node, tree.Brackets) and not tree.lists_letters(side.node)
    if not is_family and not any(token.has_digits for token in tokens):
        return None
    if side.node is None:
        is_matrix = any(token.is_matrix or (token.kind == JUNK and token.value is True) for token in tokens)
        is_broken_row = not before and not following and "|" in [token.kind for token in tokens]
        return mention if is_matrix or is_broken_row else None
    if tree.has_vector(side.node):
        is_references = bool(words) and bool(_NUMBERED.fullmatch(words[0]))
        # In any language, "rows 2, 3, 4" lists positions.
        items = tree.items_of(side.node)
        is_bare_list = bool(words) and not mention.linked and tokens[0].kind == "NUMBER"
        is_in_title = (
            is_bare_list and len(items) == 2 and words[0].istitle() and not tokens[0].in_maths
        )  # Algebra 2, 3.4
        is_references |= is_in_title or (is_bare_list and _are_consecutive(items))
        is_references |= _is_place_in_matrix(items, [*words[:2], *(each.value for each in following[:1])])
        return None if is_references else replace(mention, is_list=is_bare_list)
    if tree.names_in(side.node):
        return mention if is_result or not (before or following) else None
    if about[:2] == ("D", "I") or (about and about[0].lower() in ("id", "number", "no", "nr")):
        return None
    unit = following[0].value if following and following[0].kind == WORD else ""
    if tokens[-1].kind == "%" and _SHARE.match(" ".join(each.value for each in following if each.kind == WORD)):
        return replace(mention, is_share=True)
    is_after_title = bool(words) and words[0].istitle() and not (links or tokens[0].in_maths or tokens[-1].kind == "%")
    is_reference = is_after_title or (bool(words) and _NUMBERED.fullmatch(words[0]))
    if (
        (is_reference and not is_result)
        or _SECTION_AFTER.match(unit)
        or (_COUNTED.fullmatch(unit) and not tokens[0].in_maths)
    ):
        return None
    numbers = [part for part in tree.walk(side.node) if isinstance(part, Decimal | fmpq)]
    if not before and not tokens[0].in_maths and len(numbers) == 1:
        return None  # the number of a heading or of a page
    is_large = any(isinstance(number, fmpq) and number > LARGEST_COUNT for number in numbers)
    is_decimal = any(isinstance(number, Decimal) for number in numbers) and tokens[0].kind != "("
    is_decimal &= tokens[-1].kind != "%" or any(isinstance(token.value, Decimal) for token in tokens)  # unlike 90%
    is_root = isinstance(side.node, tree.Call) and side.node.function == "sqrt"
    is_figure = (
        mention.linked
        or is_root
        or is_decimal
        or (is_large and (is_result or tokens[0].in_maths) and tokens[0].kind != "(")
    )
    return mention if is_figure else None


def is_changed_by(words: Sequence[str]) -> bool:
    """Whether the words before a name, nearest first, make it something else, as in "the square of the slope"."""
    nearest, *earlier = [word.lower() for word in words if word.lower() not in ("the", "value")] or [""]
    if nearest == "of":
        return any(word in _CHANGES or word in _CHANGES_WITH_OF for word in earlier[:1])
    return nearest in _CHANGES - {"square", "squared"}


def _with_points_as_rows(side: Side) -> Side:
    """(2,3) (4,7) (6,8) lists points, and G(3, 18) names one. Neither is a product."""
    match side.node:
        case tree.Product((tree.Name(name), tree.Brackets((_, _, *_)) as point)) if name in _NAMES_OF_POINTS:
            return side if tree.names_in(point) else Side(point, side.lines)
    points = [tree.items_of(each) for each in side.node.factors] if isinstance(side.node, tree.Product) else []
    if len(points) < 3 or len({len(each) for each in points}) > 1 or len(points[0]) < 2:
        return side
    return Side(tree.Matrix(tuple(points), lines=side.lines[:1] * len(points)), side.lines)


def _is_place_in_matrix(items: Sequence[tree.Node], neighbours: Sequence[object]) -> bool:
    """As in "the (2, 1) entry"."""
    is_pair = len(items) == 2 and all(isinstance(each, fmpq) and 0 < each <= LARGEST_COUNT for each in items)
    return is_pair and any(isinstance(word, str) and _PLACES.search(word) for word in neighbours)


def _are_consecutive(items: Sequence[tree.Node]) -> bool:
    numbers = [each for each in items if isinstance(each, fmpq) and each <= LARGEST_COUNT]
    return len(numbers) == len(items) and all(b - a == 1 for a, b in pairwise(numbers))
