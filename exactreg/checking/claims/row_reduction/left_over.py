"""Row operations that follow a matrix but were not seen to give the next one, because there is none or it goes further.

Such an operation may explain the step before it, or start the next. One that does neither is not passed.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise, product

from exactreg.checking.claims.row_reduction.on_equations import highest_row, mislabelled, result_of
from exactreg.checking.claims.row_reduction.operations import stated_operation
from exactreg.checking.claims.row_reduction.written import Step, has_purpose, shows
from exactreg.checking.elimination.stated import Stated
from exactreg.checking.numbers.values import ValueRow, ValueRows, key_of
from exactreg.checking.remarks import CannotCheck, Habit, InferredOperations, Noticed, Obstacle
from exactreg.checking.verdicts import RIGHT, Verdict, judged, unchecked
from exactreg.reading.homework.statements import TypedCombination
from exactreg.structs import replace


def with_left_over_compared(steps: Sequence[Step], verdicts: Sequence[Verdict]) -> list[Verdict]:
    """The verdict on each step, given the `verdicts` so far."""
    found = list(verdicts)
    matrices = [
        k for k, step in enumerate(steps) if step.after.elimination.matrix is not step.before.elimination.matrix
    ]
    for at, end in pairwise([*matrices, len(steps)]):
        state, following = steps[at].after.elimination, steps[end].after.elimination.matrix if steps[end:] else None
        is_open = following is None or any(map(_says_more_was_done, found[end].remarks))
        is_unstated = any(isinstance(each, InferredOperations) for each in found[at].remarks)
        if not (is_open or is_unstated) or not state.matrix or not state.before or not found[at].is_right:
            continue
        rows, is_explained = list(state.matrix), False
        equations = steps[end - 1].after.typed_equations[len(steps[at].after.typed_equations) :]
        later = [row for row in (*(following or ()), *equations) if len(row) == len(rows[0])]
        for position, operation in _operations(steps, at, end, len(rows)):
            sources = [rows[index] for index in operation.factors or ()]
            result = result_of(operation, sources)
            if _explains(operation, state.before, state.matrix):
                is_explained = True
            elif has_purpose(result, sources) or any(shows(row, result, bool(sources[1:])) for row in later):
                rows[operation.targets[0]] = result
            elif is_open and found[position].is_right:
                found[position] += _fault_in(operation, steps[at])
                is_explained = True
        if is_explained:
            remarks = tuple(each for each in found[at].remarks if not isinstance(each, InferredOperations))
            found[at] = replace(found[at], remarks=remarks)
    return found


def _says_more_was_done(remark: object) -> bool:
    return isinstance(remark, Noticed) and remark.habit is Habit.UNSTATED_OPERATIONS


def _operations(steps: Sequence[Step], at: int, end: int, height: int) -> Iterator[tuple[int, Stated]]:
    """Those beside the matrix `at` a position, and those after it up to any equation, each with its position."""
    state = steps[at].after.elimination
    typed = [(at, each) for each in state.pending if state.in_margin]
    for position in range(at + 1, end):
        step = steps[position]
        if step.after.typed_equations is not step.before.typed_equations:
            break
        if isinstance(step.statement, TypedCombination) and step.verdict == RIGHT:
            typed.append((position, step.statement))
    for position, each in typed:
        with suppress(CannotCheck, ZeroDivisionError):
            operation = stated_operation(steps[position].after, each)
            if operation.factors and not operation.vague and highest_row(operation) < height:
                yield position, operation


def _explains(operation: Stated, before: ValueRows, matrix: ValueRows) -> bool:
    """Whether it gives a row of the matrix, from rows as they were before the step or are after it."""
    versions = [(before[index], matrix[index]) for index in operation.factors or () if index < len(before)]
    if len(versions) != len(operation.factors or ()) or len(versions) > 3:
        return True
    results = (result_of(operation, sources) for sources in product(*versions))
    old = set(map(_as_key, before))
    changed = [row for row in matrix if _as_key(row) not in old]
    return any(shows(row, result, len(versions) > 1) for result in results for row in changed)


def _as_key(row: ValueRow) -> Hashable:
    return tuple(key_of(value.shadow) for value in row)


def _fault_in(operation: Stated, step: Step) -> Verdict:
    """It is mislabelled if the step before it had no stated operation, and took one of the same kind."""
    state, target = step.after.elimination, operation.targets[0]
    assert state.before and state.matrix
    is_unstated = any(isinstance(each, InferredOperations) for each in step.verdict.remarks)
    mistake = is_unstated and mislabelled(operation, state.before, state.matrix[target], operation.line)
    if mistake:
        return judged("elimination", [mistake])
    return unchecked([operation.line], CannotCheck(Obstacle.LEADS_NOWHERE))
