"""Judging a matrix with no name, as the next step of an elimination or as the start of one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from flint import arb

from exactreg.algebra.matrices import augmented, beside, identity, multiply, transpose
from exactreg.arithmetic.scalars import has_parameters
from exactreg.checking import mistakes
from exactreg.checking.claims.quantities.unplaced import judge_figures
from exactreg.checking.claims.row_reduction.operations import judge_operation, operations_for
from exactreg.checking.elimination.inferred import follows_from, infer
from exactreg.checking.elimination.rows import Attempt, JudgedRow, Term, TypedMatrix, judge_row, rounding_mistakes
from exactreg.checking.elimination.stated import Stated, follow
from exactreg.checking.ledger import EliminationSoFar, Judgement, Ledger, MatrixKind
from exactreg.checking.mistakes import Mistake
from exactreg.checking.names.calls import with_calls
from exactreg.checking.names.scope import plain_scope
from exactreg.checking.names.student_values import stating, student_values
from exactreg.checking.numbers.beliefs import Belief, believing, in_echelon_form
from exactreg.checking.numbers.evaluating import plainly_typed
from exactreg.checking.numbers.operands import CANNOT_EVALUATE, entries_in, numbers_in, shape_of, varies
from exactreg.checking.numbers.values import UNIT, Typed, ValueRows, is_nil, same, track, value_rows
from exactreg.checking.remarks import CannotCheck, Habit, InferredOperations, Noticed, Obstacle
from exactreg.checking.verdicts import TEXT, Verdict, judged, remarked, unchecked
from exactreg.maths import tree
from exactreg.maths.tree import children, names_in
from exactreg.quantities.declaring import NotDefined
from exactreg.quantities.equations import DESIGN, INVERSE, PSEUDOINVERSE, TARGETS
from exactreg.quantities.goodness import FITTED
from exactreg.reading.homework.statements import BareMatrix, Side, TypedOperation
from exactreg.structs import Struct, replace

_LARGEST_FACTOR = 12


class _Reading(Struct, frozen=True):
    """A matrix as coming from an earlier one of this `kind`: the last, or a `fresh` start."""

    kind: MatrixKind
    fresh: bool
    attempt: Attempt

    @property
    def is_changed(self) -> bool:
        return any(row.changed for row in self.attempt.rows)

    @property
    def is_hopeless(self) -> bool:
        """Whether it starts from a [Φ | t] that has no solution."""
        return self.fresh and self.kind == "direct" and not Belief(self.attempt.previous).consistent

    @property
    def cost(self) -> float:
        # Any rows can be made from an inconsistent [Φ | t], so that must be the clearly better reading.
        return self.attempt.cost[0] + (
            0.5 + 2 * self.is_changed if self.is_hopeless and self.attempt.cost[0] + self.is_changed else 0
        )


def _starts(ledger: Ledger) -> Iterator[tuple[MatrixKind, ValueRows]]:
    task, known = ledger.task, student_values(ledger)
    system, design, unit = known.system, known.rows(DESIGN), value_rows(identity(task.width))
    square = tuple(row[:-1] for row in system)
    yield "system", system
    if task.fit and not task.fit.has_ridge:
        yield "direct", augmented(design, known[TARGETS])
        with suppress(NotDefined):  # Φβ equals the projection of t, which needs no least squares
            yield "system", augmented(design, known[FITTED])
    if len(square) == task.width:
        yield "inverse", beside(square, unit)
    if task.fit and task.height == task.width:
        yield "design inverse", beside(design, unit)
    yield "matrix", square
    if task.fit:
        yield "matrix", design
    if task.fit and known.true_system.free:
        yield from (("matrix", beside(each, value_rows(identity(len(each))))) for each in _squares_of_factors(ledger))


def _squares_of_factors(ledger: Ledger) -> Iterator[ValueRows]:
    """CᵀC and FFᵀ for the student's own matrices, which the pseudo-inverse of Φ = CF needs inverted."""
    own = (each for each in ledger.values.values() if not varies(each) and 1 < max(shape_of(each)) <= _LARGEST_FACTOR)
    for rows in map(numbers_in, islice(own, 4)):
        yield from (multiply(transpose(rows), rows), multiply(rows, transpose(rows)))


def _readings(ledger: Ledger, typed: TypedMatrix, operations: Sequence[Stated]) -> Iterator[_Reading]:
    """Each matrix that this one may come from: the last, the last without its slips, or a fresh start."""

    def reading(kind: MatrixKind, fresh: bool, rows: ValueRows, stated: Sequence[Stated]) -> Iterator[_Reading]:
        if len(rows[0]) == len(typed.cells[0]) and len(typed.cells) <= len(rows):
            if fresh and kind == "direct" and not stated and (copy := _as_copy(rows, typed)):
                yield _Reading(kind, fresh, copy)
                return
            used = [row for each in stated for row in (*each.targets, *(each.factors or ()))]
            yield _Reading(
                kind, fresh, follow(rows, stated, typed) if used and max(used) < len(rows) else infer(rows, typed)
            )

    state = ledger.elimination
    if state.matrix is None or state.kind is None:
        for kind, rows in _starts(ledger):
            yield from reading(kind, True, rows, operations)
        return
    yield from reading(state.kind, False, state.matrix, operations)
    if any(value.slipped for value in entries_in(state.matrix)):
        yield from reading(state.kind, False, value_rows(track(state.matrix, "true")), operations)
    for kind, rows in _starts(ledger):
        if len(rows[0]) != len(state.matrix[0]) or (kind == "system" and state.kind == "direct"):
            yield from reading(kind, True, rows, operations)
        elif len(rows[0]) == len(typed.cells[0]) and not operations and follows_from(rows, typed):
            yield from (
                each for each in reading(kind, True, rows, ()) if each.attempt.cost == (0, 0) or not each.is_changed
            )


def _as_copy(rows: ValueRows, typed: TypedMatrix) -> Attempt | None:
    """The step as a copy, if only its last column differs. From rows with no solution, any would follow."""
    copied = [judge_row(typed, k, [Term(UNIT, row, k)]) for k, row in enumerate(rows[: len(typed.cells)])]
    is_copy = len(typed.cells) == len(rows) and all(row.wrong in ([], [len(rows[0]) - 1]) for row in copied)
    return Attempt(typed, rows, copied) if is_copy else None


def _starts_from_projection(ledger: Ledger, reading: _Reading) -> bool:
    is_tall = len(reading.attempt.previous) > ledger.task.width
    return bool(ledger.task.fit) and reading.fresh and reading.kind == "system" and is_tall


def _best(ledger: Ledger, typed: TypedMatrix, operations: Sequence[Stated]) -> _Reading | None:
    best = None
    for reading in _readings(ledger, typed, operations):
        # A contradiction in [Φ | t] lets anything follow, so a start on the normal equations is looked for first.
        is_doubtful = reading.kind == "direct" and not reading.fresh and not Belief(reading.attempt.previous).consistent
        if reading.attempt.cost[0] > 1 and _starts_from_projection(ledger, reading):  # too rare a start to be guessed
            continue
        if best is None or reading.cost < best.cost or (reading.fresh and not reading.cost and not reading.is_changed):
            best = reading
        if not reading.cost and not (is_doubtful and reading.is_changed):
            break
    return best


def _typed(ledger: Ledger, matrix: tree.Matrix) -> TypedMatrix:
    def typed(entry: tree.Node) -> Typed:
        return plainly_typed(entry) or plain_scope(ledger).typed(with_calls(ledger, entry))

    cells = tuple([tuple(map(typed, row)) for row in matrix.rows])
    is_symbolic = ledger.task.problem.symbols and any(map(has_parameters, ledger.task.parameters.values()))
    if is_symbolic and any(isinstance(cell.value.shadow, arb) for cell in entries_in(cells)):
        raise CannotCheck(Obstacle.TOO_HARD)  # a ball cannot be combined with a parameter
    return TypedMatrix(matrix, cells)


def judge_matrix(ledger: Ledger, statement: BareMatrix) -> Judgement:
    matrix, state = statement.matrix, ledger.elimination
    side = Side(matrix, matrix.lines)
    entries = (entry for row in matrix.rows for entry in row[1:] or row)
    if not ledger.task.parameters and all(entry is tree.DOTS or names_in(entry) for entry in entries):
        return ledger, TEXT  # a matrix of letters
    try:
        typed = _typed(ledger, matrix)
        operations, later = operations_for(ledger, typed, statement.margin, (rows for _, rows in _starts(ledger)))
        best = _best(ledger, typed, operations) if len(matrix.rows[0]) > 1 else None
    except CANNOT_EVALUATE:
        best = None
    has_bar = matrix.bar is not None
    is_a_row = len(matrix.rows) == 1 and (has_bar or (state.matrix is not None and len(matrix.rows[0]) > 2))
    if is_a_row and best and best.cost and follows_from(best.attempt.previous, typed):
        return ledger.with_elimination(pending=()), judged("elimination")  # one row, worked out on the side
    is_marked_as_step = best is not None and (has_bar or bool(operations))
    is_step = best is not None and (
        is_marked_as_step or best.kind != "matrix" or (state.kind == "matrix" and not best.fresh)
    )
    if not is_step or (best and best.cost and not is_marked_as_step):
        with suppress(*CANNOT_EVALUATE):
            after, verdict = judge_figures(ledger, None, [side])
            is_step |= bool(verdict.mistakes) and best is not None and not best.cost  # and only resembles something
            if verdict.is_right or not is_step:
                if best and not best.cost and not best.is_changed and state.kind is None:  # steps may follow from it
                    after = after.with_elimination(kind="matrix", matrix=best.attempt.whole)
                return after, verdict
    if best is None:
        return ledger, _wrong_shape(ledger, matrix) or _unknown_matrix(matrix)
    is_shorter = len(matrix.rows) < len(best.attempt.previous)
    is_far = best.cost > (1 if is_shorter else max(1, len(matrix.rows))) and not is_marked_as_step
    if is_far or (best.cost and not is_step) or (best.cost and state.strayed):
        return ledger.with_elimination(strayed=is_step), _unknown_matrix(matrix)
    return _accept(ledger, best, tuple(later), in_margin=bool(later) and bool(statement.margin))


def _wrong_shape(ledger: Ledger, matrix: tree.Matrix) -> Verdict | None:
    """A matrix of numbers with a bar is surely meant as a step, so it must have the size of one."""
    found, wanted = shape_of(matrix.rows), shape_of(ledger.elimination.matrix or student_values(ledger).system)
    if matrix.bar is None or names_in(matrix) or found == wanted:
        return None
    return judged("elimination", [Mistake(mistakes.WrongShape(found, wanted), "elimination", matrix.lines[0])])


def _unknown_matrix(matrix: tree.Matrix) -> Verdict:
    """One with only letters, zeros and ones is a general formula."""
    is_general = names_in(matrix) and all(names_in(entry) or entry in (0, 1) for entry in children(matrix))
    return TEXT if is_general else unchecked(matrix.lines, CannotCheck(Obstacle.UNKNOWN_MATRIX))


def _clears_an_entry(row: JudgedRow) -> bool:
    sources = ([is_nil(value.shadow) for value in term.row] for term in row.terms)
    cleared = [is_nil(value.shadow) for value in row.values]
    return any(now and not all(before) for now, before in zip(cleared, zip(*sources, strict=True), strict=True))


def _accept(ledger: Ledger, reading: _Reading, later: tuple[TypedOperation, ...], in_margin: bool) -> Judgement:
    """`later` holds the operations that lead on from the matrix, which may stand `in_margin` beside it."""
    attempt, kind, task, state = reading.attempt, reading.kind, ledger.task, ledger.elimination
    lines = attempt.typed.matrix.lines
    found = attempt.all_mistakes() + rounding_mistakes(attempt, task.width)
    found = [
        each
        for each in found
        if each.fault != mistakes.LostEquation(by_operation=True) or not _is_reported(ledger, each)
    ]
    rows, belief = attempt.whole, believing(attempt.whole)
    carried = belief.slipped and any(
        value.slipped for row in attempt.rows for k, value in enumerate(row.values) if k not in row.wrong
    )
    is_scaled = all(len(row.terms) == 1 for row in attempt.rows)
    verdict = TEXT
    if reading.fresh and kind == "system" and is_scaled:
        verdict = _stating_the_system(ledger, found, carried, all(row.copied for row in attempt.rows))
    if not (reading.fresh and kind == "system" and all(row.copied for row in attempt.rows)):
        verdict += judged(
            "elimination" if reading.is_changed or found else None, () if verdict.checked else found, carried
        )
    if kind == "matrix" and not found:
        # With no right-hand side, nearly any row is some combination of the others. A real step clears an entry.
        aimless = (row for row in attempt.rows if row.terms[1:] and not _clears_an_entry(row))
        verdict += unchecked((lines[row.index] for row in aimless), CannotCheck(Obstacle.UNKNOWN_MATRIX))
    if reading.is_hopeless:
        verdict += Verdict(unless_answered=(Mistake(mistakes.InconsistentStart(), "elimination", lines[0]),))
    is_by_operations = not found and not (reading.fresh and "qr" in ledger.shown)  # Rβ = Qᵀt comes by none
    remarks = [each for each in attempt.remarks if is_by_operations or not isinstance(each, InferredOperations)]
    remarks += [Noticed(Habit.CHOPPED, lines[row.index]) for row in attempt.rows if row.chopped]
    verdict += remarked(*remarks)
    stepwise = (reading.fresh or state.stepwise) and all(len(row.terms) <= 2 for row in attempt.rows)
    is_echelon = in_echelon_form(rows, task.width)
    finished = state.finished or (stepwise and is_echelon and not (kind == "direct" and not belief.consistent))
    state = EliminationSoFar(kind, rows, attempt.previous, later, in_margin, stepwise, finished, state.derived)
    ledger = replace(ledger, figures=ledger.figures.including(entries_in(rows)), elimination=state)
    if kind in ("system", "direct"):
        return replace(ledger, systems=(belief,), shown_echelon=belief.in_echelon_form, equations=()), verdict
    is_inverted = (
        "inverse" in kind
        and len(rows) == task.width
        and all(same(row[j].written, UNIT.shadow * (i == j)) for i, row in enumerate(rows) for j in range(task.width))
    )
    if is_inverted:
        inverse = tuple(row[task.width :] for row in rows)
        ledger = stating(ledger, PSEUDOINVERSE if kind == "design inverse" else INVERSE, inverse)
        verdict += judged("inverse", carried=carried or bool(found))
    return ledger, verdict


def _is_reported(ledger: Ledger, mistake: Mistake) -> bool:
    """Multiplying a row by 0 is reported where it is stated."""
    return any(
        each.line == mistake.line and judge_operation(ledger, each)[1].mistakes for each in ledger.elimination.pending
    )


def _stating_the_system(ledger: Ledger, found: Sequence[Mistake], carried: bool, is_copy: bool) -> Verdict:
    """The first matrix states the normal equations, and so ΦᵀΦ and Φᵀt if they were not stated before."""
    task = ledger.task
    if not task.fit:
        return judged("normal", found, carried)
    new = [stage for stage in ("gram", "moment") if stage not in ledger.shown and is_copy]
    placed = []
    for mistake in found:
        stage = "moment" if mistake.column == task.width + 1 else "gram"
        is_new = stage in new and mistake.column is not None
        fault = mistakes.WrongValue() if is_new and isinstance(mistake.fault, mistakes.Miscopied) else mistake.fault
        placed.append(replace(mistake, stage=stage if is_new else "normal", fault=fault))
    return sum((judged(stage, carried=carried) for stage in new), judged("normal", placed, carried or bool(placed)))
