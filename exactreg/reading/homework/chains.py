"""A formula with equals signs in it, as one claim or as several."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise

from flint import fmpq

from exactreg.maths import tree
from exactreg.maths.spelling import GREEK
from exactreg.reading.homework.formulas import formula_of, row_of
from exactreg.reading.homework.mentions import is_changed_by
from exactreg.reading.homework.row_operations import row_index
from exactreg.reading.homework.statements import Claim, Side
from exactreg.reading.homework.tokens import (
    BREAK,
    ENDS_VALUE,
    LEFT_ARROW,
    PARTIAL,
    RELATIONS,
    SIGMA,
    STARTS_VALUE,
    TIGHT,
    WIDE,
    WORD,
    Token,
    bracketed,
    group_end,
    kinds_of,
    lines_of,
    split_at,
    with_depths,
)

_SUPPOSING = frozenset("if when suppose supposing assume assuming try trying whether unless example instance".split())


_DESCRIPTIONS = frozenset("slope gradient intercept bias error residual residuals loss cost solution rate".split())
_OF_MANY = ("max", "maximum", "largest", "mean", "average", "median")  # after these, |r| is not the length of r
_HYPOTHESES = ("H_0", "H_1", "H_a", "H_A", "H_o")


def claims_in(runs: list[list[Token]], tokens: Sequence[Token], before: Sequence[Token]) -> Iterator[Claim]:
    """The chain or, where x = 1  y = 2 has only a gap between its claims, each of them."""
    near = [token.value.lower() for token in before[-2:] if token.kind == WORD and token.value != "of"]
    supposed = not _SUPPOSING.isdisjoint(near) or (bool(before) and before[-1].value == "of")
    supposed &= [str(token.value).lower() for token in before[-3:]][::2] != ["the", "of"]  # the value of b = 3
    supposed |= bool(before) and before[-1].kind == WORD and _is_an_argument(runs[0] if runs else [])
    words = [token.value.lower() if token.kind == WORD else "" for token in reversed(before)]
    is_changed = is_changed_by(words) or (tokens[0].kind == "|" and any(word in _OF_MANY for word in words[:1]))
    if any(token.name in _HYPOTHESES for token in before[-2:]):
        return
    update = any(token.kind == LEFT_ARROW for token in tokens)
    sign_before = {
        id(b): "←" if a.kind == LEFT_ARROW else a.kind
        for a, b in pairwise(tokens)
        if a.kind in (*RELATIONS, LEFT_ARROW)
    }
    runs = [_without_description(_without_leading_label(run)) for run in runs[:1]] + runs[1:]
    chains: list[list[list[Token]]] = [runs[:1]]
    if runs[1:] and runs[1][0].kind != "ATOM" and _is_name_and_value(runs[0]):
        chains = [[runs[0][:1], runs[0][1:]]]
    for position, run in enumerate(runs[1:], 2):
        cut = _gap_between_claims(run) or _after_first_equation(runs[0], run) if position < len(runs) else None
        chains[-1].append(_without_label(run[:cut]))
        if cut:
            chains.append([run[cut:]])
    for chain in chains:
        if len(chain) > 2 and _names_equations(chain[0]) and any(token.name for token in chain[1]):
            chain = chain[1:]
        if len(chain) > 1:
            signs = tuple(sign_before.get(id(run[0]), "=") for run in chain[1:])
            chain[1:] = [_as_rounded(run) if sign == "≈" else run for sign, run in zip(signs, chain[1:], strict=True)]
            chain = [_as_percentage(run) for run in chain] if chain[-1][-1].kind == "%" else chain
            chain[0] = _with_brackets_as_sum(chain[0], chain[-1])
            yield Claim(tuple(map(side_of, chain)), supposed, update, signs, conditional=is_changed)


def _as_percentage(run: list[Token]) -> list[Token]:
    """In 0.696 × 100 = 69.6%, the factor is 100%."""
    if len(run) < 3 or "%" in kinds_of(run):
        return run
    if run[-2].kind == "*" and run[-1].kind == "NUMBER" and run[-1].value == 100:
        return [*run, run[-1].beside("%")]
    if run[0].kind == "NUMBER" and run[0].value == 100 and run[1].kind in ("*", "(", "FRAC"):
        return [*bracketed(run, run[0]), run[-1].beside("/"), run[0]]
    return run


def _is_an_argument(subject: Sequence[Token]) -> bool:
    """Whether it is the bracket of a function that we do not know, as in cond(AᵀA), and is not a name in brackets."""
    is_glued = (
        len(subject) > 2
        and not (len(subject) == 3 and subject[1].name)
        and subject[0].kind == "("
        and subject[0].gap == TIGHT
    )
    return is_glued and group_end(subject, 0) == len(subject)


def _with_brackets_as_sum(subject: list[Token], result: Sequence[Token]) -> list[Token]:
    """Surveyors write [xy] = 28 for Σxy = 28."""
    inside = subject[1:-1]
    is_letters = bool(inside) and all(token.name.islower() for token in inside) and subject[0].kind == "["
    is_number = all(token.kind in ("NUMBER", "-", "+") for token in result)
    return [subject[0].turned_into(SIGMA), *inside] if is_letters and is_number else subject


def _is_name_and_value(run: Sequence[Token]) -> bool:
    """Whether a name stands in one column of an array and its value in the next, with no sign between them."""
    name, *value = run
    if not (name.name and name.in_maths and value) or value[0].gap != WIDE or any(token.name for token in value):
        return False
    is_negative_fraction = [token.kind for token in value[:2]] == ["-", "FRAC"] and value[1].gap != WIDE
    return value[0].kind in ("NUMBER", "FRAC") or is_negative_fraction


def _as_rounded(run: list[Token]) -> list[Token]:
    """After ≈, a whole number of two or more digits is rounded as a decimal is: 702/7 ≈ 100."""
    if any(token.kind not in ("NUMBER", ",", "(", ")", "-") for token in run):
        return run
    return [
        token.turned_into("NUMBER", Decimal(int(token.value.p)))
        if isinstance(token.value, fmpq) and token.value.q == 1 and token.value >= 10
        else token
        for token in run
    ]


def _gap_between_claims(run: Sequence[Token]) -> int | None:
    for index, (depth, token) in reversed(list(enumerate(with_depths(run)))):
        if index and not depth and token.kind in STARTS_VALUE and run[index - 1].kind in ENDS_VALUE:
            is_one_number = not any(each.name for each in run[:index]) and not split_at(run[1:index], "+", "-")[1:]
            ends_in_figures = run[index - 1].has_digits and is_one_number
            is_lone_name = index == len(run) - 1 and bool(token.name) and not token.in_maths
            is_wide = token.gap == WIDE and not token.is_matrix and (not run[index - 1].is_matrix or token.kind != "(")
            is_derivative = (
                PARTIAL in [each.kind for each in run[index : index + 3]] and run[index - 1].kind == "NUMBER"
            )
            if (
                is_wide
                or (token.gap != TIGHT and is_derivative and index > 1)
                or (token.gap != TIGHT and ends_in_figures and is_lone_name)
            ):
                return index
    return None


def _after_first_equation(left: Sequence[Token], run: Sequence[Token]) -> int | None:
    """Where the second equation starts in x + y = 4 x + 2y = 11, which has lost its line break."""
    start = 1 + (run[0].kind == "-")
    is_number_then_gap = len(run) > start + 1 and run[start - 1].kind == "NUMBER" and run[start].gap != TIGHT
    starts_sum = is_number_then_gap and run[start].kind in ("NUMBER", "ATOM") and not run[start].in_maths
    return start if starts_sum and len(left) > 2 and any(token.name for token in left) else None


def _without_description(run: list[Token]) -> list[Token]:
    """The b of "slope b" or "slope (b)", and the x̄ of "the mean of X (x̄)". In f (x) the name is an argument."""
    run = [token for token in run if token.kind != BREAK]
    if len(run) == 2 and run[0].kind == "NUMBER" and run[1].gap != TIGHT and _is_word(run[1].name):  # Week 6 forecast
        return run[1:]
    if run[1:] and run[1].name and run[1].gap != TIGHT and run[0].name in _DESCRIPTIONS:
        return run[1:]
    if [token.kind for token in run] != ["ATOM", "(", "ATOM", ")"] or run[1].gap == TIGHT or run[1].in_maths:
        return run
    is_described = _is_word(run[0].name) or "bar" in run[2].name
    return run[2:3] if is_described and run[2].name not in ("x", "t") else run


def _is_word(name: str) -> bool:
    return len(name) > 4 and name.isalpha() and name not in GREEK and not name.endswith(("hat", "bar"))


def _without_leading_label(run: list[Token]) -> list[Token]:
    """Without the name that is set before an equation, as in II   2x + 5y = 4."""
    is_named = len(run) > 2 and (run[0].name == "I" or row_index(run[0].name) is not None)
    is_apart = is_named and run[1].gap != TIGHT and (run[1].kind in STARTS_VALUE or run[1].gap > run[2].gap)
    is_factor = all(token.name[:1].isupper() or token.name == "b" or token.is_matrix for token in run[1:])  # E₂ E₁ A
    return run[1:] if is_apart and not is_factor and any(token.name for token in run[1:]) else run


def _without_label(run: list[Token]) -> list[Token]:
    """Without the number of the equation, as in 2x = 4   (3) or 2x = 4   L1."""
    if run[1:] and run[-1].gap == WIDE and run[-2].kind == "NUMBER" and row_index(run[-1].name) is not None:
        return run[:-1]
    if len(run) < 4 or run[-3].kind + run[-1].kind not in ("()", "[]") or run[-4].kind not in ENDS_VALUE:
        return run
    is_label = len(run[-2].name) == 1 or str(run[-2].value).isdecimal() or row_index(run[-2].name) is not None
    is_label |= run[-2].kind == "*"
    follows_result = run[-3].gap != TIGHT and all(token.kind in ("NUMBER", "-", "/") for token in run[:-3])
    return (
        run[:-3]
        if is_label
        and (run[-3].gap == WIDE or (follows_result and len(run) <= 7 and "-" not in [t.kind for t in run[1:]]))
        else run
    )


def _names_equations(run: Sequence[Token]) -> bool:
    """Whether the side is a combination of numbered equations, such as (1) + 2(2)."""
    return run[-1].kind == ")" and all(token.kind in ("NUMBER", "(", ")", "+", "-", "*") for token in run)


def side_of(tokens: Sequence[Token]) -> Side:
    parts = [part for token in tokens for part in (tree.walk(token.value) if token.is_matrix else (token.value,))]
    if "…" in kinds_of(tokens) or [part for part in parts if part is tree.DOTS]:
        numbers = tuple(part for part in parts if isinstance(part, fmpq | Decimal))
        matrices = (token.value for token in tokens if token.is_matrix)
        shortened = tuple(each for each in matrices if any(entry is tree.DOTS for entry in tree.children(each)))
        return Side(None, lines_of(tokens), _has_figures(tokens), numbers, shortened)
    node = formula_of(tokens)
    if node is None and all(token.kind in ("NUMBER", "-", "/") for token in tokens) and tokens:
        node = row_of(tokens)  # x = 2 4 6
    return Side(_with_points_flat(node), lines_of(tokens), _has_figures(tokens))


def _with_points_flat(node: tree.Node | None) -> tree.Node | None:
    """A training set such as {((1, 2)ᵀ, 5), ((3, 1)ᵀ, 4)} as the points (1, 2, 5) and (3, 1, 4)."""
    points = []
    for item in node.items if isinstance(node, tree.Brackets) else ():
        match item:
            case tree.Brackets((tree.Power(tree.Brackets(inputs), tree.TRANSPOSE) | tree.Brackets(inputs), target)):
                if inputs[1:] and not tree.has_vector(target):
                    points.append(tree.Brackets((*inputs, target)))
    return tree.Brackets(tuple(points)) if node is not None and len(points) == len(tree.items_of(node)) > 1 else node


def _has_figures(tokens: Sequence[Token]) -> bool:
    """A general formula has names, and no numbers but exponents, 0, 1 and 2."""
    exponents = {k + offset for k, token in enumerate(tokens) if token.kind == "^" for offset in (1, 2)}
    parts = (
        part
        for k, token in enumerate(tokens)
        if token.has_digits and k not in exponents
        for part in ([token.value] if not token.is_matrix else tree.walk(token.value))
    )
    has_vector = any(token.is_matrix and _is_all_numbers(token.value) for token in tokens)
    has_names = not has_vector and any(token.name or token.is_matrix for token in tokens)
    numbers = (part for part in parts if part is True or isinstance(part, fmpq | Decimal))
    return any(not has_names or each is True or each not in (0, 1, 2) for each in numbers)


def _is_all_numbers(matrix: tree.Matrix) -> bool:
    entries = tree.children(matrix)
    return bool(entries[1:]) and not tree.names_in(matrix) and not any(entry is tree.DOTS for entry in entries)
