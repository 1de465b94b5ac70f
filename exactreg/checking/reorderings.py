"""The same problem with its terms or its points in the student's own order, which is no mistake."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import suppress
from functools import partial

from exactreg.algebra.matrices import transpose
from exactreg.algebra.systems import System
from exactreg.arithmetic.scalars import Rows
from exactreg.checking.ledger import Ledger
from exactreg.checking.names.basis import Basis
from exactreg.checking.names.scope import plain_scope
from exactreg.checking.numbers.chains import typed_matrix
from exactreg.checking.numbers.operands import CANNOT_EVALUATE, entries_in
from exactreg.checking.numbers.values import Typed, fits, key_of
from exactreg.checking.remarks import Habit
from exactreg.checking.task import Task
from exactreg.errors import InputError
from exactreg.maths import tree
from exactreg.reading.homework.statements import Mention, Statement, formulas_in, parts_in
from exactreg.regression.problem import Problem
from exactreg.structs import replace

_TypedRows = Sequence[Sequence[Typed]]
_Matrices = Sequence[tuple[tree.Matrix, _TypedRows | None]]
_Order = tuple[int, ...]
_MOST_POINTS = 60
_MOST_ORDERS = 4


def _matching(count: int, misfit: Callable[[int, int], float]) -> tuple[int, ...]:
    """For each typed position, the true one that suits it best."""
    pairs = sorted((misfit(typed, true), typed != true, typed, true) for typed in range(count) for true in range(count))
    chosen: dict[int, int] = {}
    for *_, typed, true in pairs:
        if typed not in chosen and true not in chosen.values():
            chosen[typed] = true
    return tuple(chosen[typed] for typed in range(count))


def _matrices(task: Task, statements: Sequence[Statement]) -> Iterator[tuple[tree.Matrix, _TypedRows | None]]:
    """Each typed matrix or tuple, with its numbers if it holds only numbers."""
    scope = plain_scope(Ledger(task))
    for part in (part for statement in statements for part in parts_in(statement)):
        if (
            isinstance(part, tree.Matrix | tree.Brackets)
            and (matrix := typed_matrix(part))
            and tree.children(matrix)[1:]
        ):
            try:
                yield matrix, [[scope.typed(entry) for entry in row] for row in matrix.rows]
            except (*CANNOT_EVALUATE, InputError):
                yield matrix, None


def _is_absent(equal: Sequence[Container[int]], typed: int, true: int) -> bool:
    return true not in equal[typed]


def _by_contents(typed: _TypedRows, true: Rows) -> _Order:
    """For each typed line of numbers, the true one with the same numbers in it, in whatever order."""

    def misfit(own: int, other: int) -> float:
        strangers = sum(not any(fits(cell, value) for value in true[other]) for cell in typed[own])
        return strangers + 0.01 * sum(
            not fits(cell, value) for cell, value in zip(typed[own], true[other], strict=False)
        )

    return _matching(len(true), misfit)


def _column_orders(task: Task, matrices: _Matrices) -> Iterator[_Order]:
    """From a list of the terms, from the design matrix, or from the normal equations."""
    width = task.width
    for matrix, cells in matrices:
        terms = tree.children(matrix)
        if cells is None and len(terms) == width and task.inputs:
            with suppress(*CANNOT_EVALUATE, InputError):
                basis = Basis(plain_scope(Ledger(task)), task.lettering.inputs)
                equal = list(map(basis.positions_of, terms))
                yield _matching(width, partial(_is_absent, equal))
        elif cells and len(cells) == task.height <= _MOST_POINTS and len(cells[0]) in (width, width + 1):
            yield _by_contents(transpose(cells)[:width], transpose(task.rows)[:width])
        if cells and len(cells) == width and len(cells[0]) in (width, width + 1) and task.fit:
            yield _by_contents([row[:width] for row in cells], tuple(row[:-1] for row in task.start))
    yield tuple(reversed(range(width)))
    if task.inputs[1:] and task.fit and task.fit.intercept == 0:  # the bias last, as in (w, b)
        yield (*range(1, width), 0)


def _point_order(task: Task, matrices: _Matrices, columns: _Order) -> _Order:
    """From the design matrix and the targets."""
    rows, count = task.rows, task.height
    found = [cells for _, cells in matrices if cells] if count <= _MOST_POINTS else []
    design = next(
        (cells for cells in found if len(cells) == count and len(cells[0]) in (task.width, task.width + 1)), None
    )
    vectors = (entries_in(cells) for cells in found if len(entries_in(cells)) == count)
    targets = next((each for each in vectors if all(any(fits(cell, row[-1]) for row in rows) for cell in each)), None)

    def misfit(typed: int, true: int) -> float:
        by_design = (
            sum(not fits(cell, rows[true][k]) for cell, k in zip(design[typed], columns, strict=False))
            if design and columns
            else 0
        )
        return by_design + 0.5 * (targets is not None and not fits(targets[typed], rows[true][-1]))

    return _matching(count, misfit) if design or targets else tuple(range(count))


def reorderings(task: Task, statements: Sequence[Statement], keep_terms: bool) -> Iterator[tuple[Task, list[Habit]]]:
    """Each likely one, with what the student should be told of it. With `keep_terms`, ΦᵀΦ must stay as it is."""
    if isinstance(task.problem, System) and not keep_terms:
        yield from _unknowns_reordered(task, task.problem, statements)
    if not task.fit or not task.inputs:
        return
    matrices = list(_matrices(task, statements))
    as_given, reordered = tuple(range(task.width)), partial(_reordered, task, any(map(_has_numbered_name, statements)))
    is_open = not keep_terms or _has_alike_terms(task)
    for columns in list(dict.fromkeys([*(_column_orders(task, matrices) if is_open else ()), as_given]))[:_MOST_ORDERS]:
        yield from reordered(columns, _point_order(task, matrices, columns))
    if task.height == task.width and is_open:  # centres that are the points move with them
        order = _point_order(task, matrices, ())
        yield from reordered(order, order)


def _has_numbered_name(statement: Statement) -> bool:
    names = [part.text for part in parts_in(statement) if isinstance(part, tree.Name)]
    names += statement.about if isinstance(statement, Mention) else ()
    return any(char.isdecimal() for name in names if not name.startswith("R_") for char in name)


def _has_alike_terms(task: Task) -> bool:
    """Whether ΦᵀΦ may look the same in another order, which needs two equal entries on its diagonal."""
    return len({key_of(row[k]) for k, row in enumerate(task.start)}) < task.width


def _unknowns_reordered(
    task: Task, system: System, statements: Sequence[Statement]
) -> Iterator[tuple[Task, list[Habit]]]:
    """In the order in which the student first writes them, or as custom has it, with t or w after x, y and z."""
    letters = task.lettering.coefficients
    names = tree.names_in(*(formula for each in statements for formula in formulas_in(each)))
    written = [letters[name] for name in names if name in system.unknowns and name in letters]
    by_custom = sorted(range(task.width), key=lambda k: system.unknowns[k] not in ("x", "y", "z"))
    for order in dict.fromkeys((tuple(by_custom), tuple(dict.fromkeys([*written, *range(task.width)])))):
        if list(order) != sorted(order):
            rows = tuple((*(row[k] for k in order), row[-1]) for row in system.rows)
            problem = replace(system, rows=rows, unknowns=tuple(system.unknowns[k] for k in order))
            moved = {name: order.index(k) if name in system.unknowns else k for name, k in letters.items()}
            lettering = replace(task.lettering, coefficients=moved)
            yield replace(task, problem=problem, lettering=lettering), [Habit.COLUMN_ORDER]


def _reordered(task: Task, is_numbered: bool, columns: _Order, points: _Order) -> Iterator[tuple[Task, list[Habit]]]:
    """`is_numbered` says that the working has some name with a number in it, such as β₀."""
    assert task.fit
    lettering = task.lettering
    orders = {Habit.COLUMN_ORDER: columns, Habit.POINT_ORDER: points}
    habits = [habit for habit, order in orders.items() if list(order) != sorted(order)]
    if not habits:
        return
    if (key := (_reordered, columns, points)) not in task.memo:
        task.memo[key] = replace(task, problem=_in_order(task.fit, columns, points))
    other: Task = task.memo[key]
    # A letter keeps its term. β₀ may keep it too, or may now name whichever coefficient comes first.
    moved = {name: columns.index(position) for name, position in lettering.coefficients.items()}
    yield other.lettered(replace(lettering, coefficients=moved)), habits
    if Habit.COLUMN_ORDER in habits and is_numbered:
        by_place = {name: position if "_" in name else moved[name] for name, position in lettering.coefficients.items()}
        yield other.lettered(replace(lettering, coefficients=by_place)), habits


def _in_order(problem: Problem, columns: _Order, points: _Order) -> Problem:
    data = replace(
        problem.data, columns={name: [column[k] for k in points] for name, column in problem.data.columns.items()}
    )
    schedule = problem.schedule and replace(problem.schedule, start=tuple(problem.schedule.start[k] for k in columns))
    return replace(problem, data=data, terms=tuple(problem.terms[k] for k in columns), schedule=schedule)
