"""Letters that may be a student's coefficients, for working that has no model line to say so."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, permutations

from exactreg.checking.names import conventions
from exactreg.checking.names.conventions import is_letter
from exactreg.checking.names.lettering import bare_letter, scalar_names
from exactreg.checking.numbers.chains import typed_matrix
from exactreg.checking.task import Lettering, Task
from exactreg.maths import tree
from exactreg.maths.tree import Name, names_in
from exactreg.reading.homework.margins import centre_and_margin
from exactreg.reading.homework.statements import Claim, Statement, formulas_in

_MOST_GUESSES = 12


def guessed_letterings(task: Task, statements: Sequence[Statement]) -> Iterator[Lettering]:
    """Other letters that may be the coefficients, in each order: those of a vector, or those that equations are in."""
    lettering, width = task.lettering, task.width
    groups: list[tuple[str, ...]] = []
    counts: Counter[str] = Counter()
    vectors = set(conventions.WEIGHT_NAMES) - scalar_names(statements).keys()

    def is_new(name: str) -> bool:
        is_taken = name in (*lettering.inputs, *task.parameters, *conventions.COUNT_NAMES[:2])
        is_taken |= name in vectors
        is_taken |= name[-2:].isdecimal()  # a₂₁ is an entry of a matrix
        return is_letter(name) and not is_taken and (name not in lettering.coefficients or name in lettering.likely)

    for statement in (each for each in statements if isinstance(each, Claim)):
        formulas = formulas_in(statement)
        for part in (part for formula in formulas for part in tree.walk(formula)):
            entries = (
                tree.children(matrix)
                if isinstance(part, tree.Matrix | tree.Brackets) and (matrix := typed_matrix(part))
                else ()
            )
            names = tuple(bare_letter(each.text) for each in entries if isinstance(each, Name))
            if len(set(names)) == len(entries) == width > 1 and all(
                is_letter(name) and name not in task.parameters for name in names
            ):
                groups += (
                    [names]
                    if not all(name in lettering.coefficients and name not in lettering.likely for name in names)
                    else []
                )
        formulas = _as_equation(formulas)
        is_of_columns = bool(formulas) and isinstance(formulas[0], tree.Sum)  # as c₁(1, 2) + c₂(3, 4) = (5, 6) is
        if formulas[1:] and not names_in(formulas[-1]) and (is_of_columns or not any(map(tree.has_vector, formulas))):
            names = tuple(map(bare_letter, names_in(formulas[0])))
            is_plain = not any(isinstance(part, tree.Call | tree.Power) for part in tree.walk(formulas[0]))
            is_plain &= not _is_like_a_call(formulas[0])
            is_plain &= bool(names[1:]) or lettering.targets.isdisjoint(names)  # ŷ = 159 is a prediction
            counts.update({name: len(names) for name in names if is_plain and all(map(is_new, names))})
    common = [name for name, _ in counts.most_common(width + 1)]
    groups += [tuple(sorted(common[:width], key=_alphabetical))] if common else []
    groups += [
        tuple(sorted(set(common) - {left_out}, key=_alphabetical)) for left_out in common[:width] if common[width:]
    ]
    orders = (
        dict(zip(group, order, strict=False)) for group in dict.fromkeys(groups) for order in _orders(width, len(group))
    )
    for letters in islice(orders, _MOST_GUESSES):
        inputs = {name: own for name, own in lettering.inputs.items() if name not in letters}
        yield Lettering(
            {**lettering.coefficients, **letters},
            inputs,
            lettering.targets - set(letters),
            lettering.likely - set(letters),
            lettering.coded,
        )


def _as_equation(formulas: list[tree.Node]) -> list[tree.Node]:
    """With its letters first, and without the ∂S/∂a of ∂S/∂a = 6a + 2b − 8 = 0 or the margin of m = 1.4 ± 0.2."""
    if len(formulas) == 2 and (parts := centre_and_margin(formulas[1])):
        return [formulas[0], parts[0]]
    if len(formulas) == 2 and not names_in(formulas[0]) and isinstance(formulas[1], tree.Sum):
        return formulas[::-1]
    return formulas[1:] if len(formulas) == 3 and formulas[2] == tree.ZERO and names_in(formulas[1]) else formulas


def _is_like_a_call(node: tree.Node) -> bool:
    """f(4) is not four times a coefficient f, and Ax is no product of two coefficients."""
    kinds = [type(each) for each in node.factors] if isinstance(node, tree.Product) else []
    return kinds in ([Name, tree.Brackets], [Name, Name])


def _alphabetical(name: str) -> tuple[bool, str]:
    return name == "w", name


def _orders(width: int, count: int) -> list[tuple[int, ...]]:
    if width > 3:
        return [tuple(range(width)), tuple(reversed(range(width)))]
    return sorted(
        permutations(range(width), count),
        key=lambda order: order not in (tuple(sorted(order)), tuple(sorted(order, reverse=True))),
    )[: 2 if count == 3 else None]
