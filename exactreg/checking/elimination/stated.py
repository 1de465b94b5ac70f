"""Following the row operations that a student states."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import islice, product

from exactreg.arithmetic.field import Formal
from exactreg.checking import mistakes
from exactreg.checking.elimination.inferred import infer
from exactreg.checking.elimination.rows import Attempt, JudgedRow, Term, TypedMatrix, combined, judge_row
from exactreg.checking.mistakes import Mistake
from exactreg.checking.numbers.beliefs import leading
from exactreg.checking.numbers.values import NOUGHT, UNIT, Value, ValueRow, ValueRows, hull, is_nil, key_of, near, same
from exactreg.checking.remarks import Habit, Noticed
from exactreg.maths.tree import ONE
from exactreg.structs import Struct, replace

_MOST_READINGS = 8


class Stated(Struct, frozen=True):
    """A swap of the two `targets` if `factors` is None; otherwise one of `targets` becomes this combination."""

    line: int
    targets: tuple[int, ...]
    factors: dict[int, Value] | None = None
    vague: bool = False

    def is_like(self, other: Stated) -> bool:
        """Whether the two are one operation said twice, as in a sentence and then over an arrow."""
        ours, theirs = (
            {row: key_of(value.shadow) for row, value in (each.factors or {}).items()} for each in (self, other)
        )
        return ours == theirs and bool(set(self.targets) & set(other.targets))


def is_reversible(operation: Stated, target: int) -> bool:
    return operation.factors is None or (target in operation.factors and not is_nil(operation.factors[target].shadow))


def _meant(typed: Value, ideals: Sequence[Value]) -> Value:
    """A rounded multiplier stands for the one that would clear an entry or make it 1."""
    for ideal in ideals:
        if same(typed.shadow, ideal.shadow) and not (typed.range and ideal.range):
            break
        if (
            (typed.range or ideal.range)
            and not isinstance(ideal.shadow, Formal)
            and not isinstance(typed.shadow, Formal)
        ):
            (low, high), point = typed.ends, near(typed.shadow)
            if 2 * low - point <= ideal.ends[1] and ideal.ends[0] <= 2 * high - point:  # twice as wide, for chopping
                return Value(ideal.shadow, None, typed.shadow, hull([typed.shadow, *ideal.ends]))
    return UNIT if same(typed.shadow, ONE) else Value(typed.shadow)


def _terms(factors: dict[int, Value], target: int, rows: Sequence[ValueRow], idealise: bool) -> list[Term]:
    own, sources = rows[target], [index for index in factors if index != target]
    start = leading(own)
    scale = factors.get(target, NOUGHT)
    scale = _meant(scale, [UNIT / own[start]] if idealise and not sources and start is not None else [])
    scale = Value(ONE) if scale is UNIT and not sources else scale  # scaling by 1 is a stated step, and no mere copy
    terms = [Term(scale, own, target)]
    for index in sources:
        columns = [
            k for k, value in enumerate(rows[index][:-1]) if not is_nil(value.shadow) and not is_nil(own[k].shadow)
        ]
        wanted = idealise and (factors[index].range or any(rows[index][k].range or own[k].range for k in columns[:1]))
        ideals = [-(scale * own[k] / rows[index][k]) for k in columns[:1] + columns[-1:]] if wanted else []
        terms.append(Term(_meant(factors[index], ideals), rows[index], index))
    return terms


def _reading(
    previous: ValueRows,
    operations: Sequence[Stated],
    targets: Sequence[int],
    typed: TypedMatrix,
    at_once: bool,
    idealise: bool,
) -> Attempt | None:
    rows, faults = list(previous), []
    terms: list[Sequence[Term]] = [[Term(UNIT, row, index)] for index, row in enumerate(previous)]
    judged: dict[int, JudgedRow] = {}
    complete = len(typed.cells) == len(previous)
    for step, (operation, target) in enumerate(zip(operations, targets, strict=True)):
        if operation.factors is None:
            i, j = operation.targets
            rows[i], rows[j], terms[i], terms[j] = rows[j], rows[i], terms[j], terms[i]
            continue
        if not is_reversible(operation, target) and not operation.vague:
            faults.append(Mistake(mistakes.LostEquation(by_operation=True), "elimination", operation.line, target + 1))
        sources = (
            [own if k == target else old for k, (own, old) in enumerate(zip(rows, previous, strict=True))]
            if at_once
            else rows
        )
        terms[target] = _terms(operation.factors, target, sources, idealise)
        rows[target] = combined(terms[target])
        later = zip(operations[step + 1 :], targets[step + 1 :], strict=True)
        if complete and not any(target in (each.targets if each.factors is None else (its,)) for each, its in later):
            # The student goes on with the row as they wrote it, rounding and slips included.
            judged[target] = judge_row(typed, target, terms[target], rows[target])
            rows[target] = judged[target].values
        elif slack := max(filter(None, map(typed.half_unit, range(len(typed.cells)))), default=None):
            rows[target] = tuple(value if is_nil(value.shadow) else value.widened(slack) for value in rows[target])
    kept = [k for k, row in enumerate(rows) if complete or leading(row) is not None]
    omitted = {}
    if len(kept) != len(typed.cells):  # perhaps only the rows that changed are typed
        kept = sorted(set(targets))
        omitted = {k: row for k, row in enumerate(rows) if k not in kept}
    if len(kept) != len(typed.cells):
        return None
    found = [judged.get(k) or judge_row(typed, index, terms[k], rows[k]) for index, k in enumerate(kept)]
    return Attempt(typed, previous, found, faults, omitted=omitted)


def _as_stated(previous: ValueRows, operations: Sequence[Stated], typed: TypedMatrix) -> Attempt | None:
    """The kindest reading: of a bare `R2 - 9R1`, of operations in turn or at once, and of rounded factors."""
    choices = [each.targets[:1] if each.factors is None else each.targets for each in operations]
    swaps = any(each.factors is None for each in operations)
    best = None
    for targets in islice(product(*choices), _MOST_READINGS):
        for at_once, idealise in product((False, True) if operations[1:] and not swaps else (False,), (True, False)):
            attempt = _reading(previous, operations, targets, typed, at_once, idealise)
            if attempt and at_once:
                attempt.check_nothing_lost()
            if attempt and (best is None or attempt.cost < best.cost):
                best = attempt
            if best and best.cost == (0, 0):
                return best
    return best


def _goes_further(row: JudgedRow, typed: TypedMatrix) -> bool:
    """Whether a valid row that is not the stated one looks like the stated one with more work done on it."""
    cells = typed.cells[row.index]
    zeros, expected_zeros = (
        {k for k, value in enumerate(each) if is_nil(value)}
        for each in ([cell.point for cell in cells], [value.shadow for value in row.expected])
    )
    first = next((cell.point for cell in cells if not is_nil(cell.point)), None)
    if len(row.wrong) == 1:
        return (
            first is not None
            and same(first, ONE)
            and zeros == expected_zeros
            and len(zeros) == len(cells) - 1
            and row.wrong[0] < len(cells) - 1
        )
    if len(row.terms) == 1 and not row.copied and zeros == expected_zeros:  # scaled, but not by the stated factor
        return False
    # An operation that clears nothing was more likely misstated than followed by others.
    own = {k for k, value in enumerate(row.terms[0].row) if is_nil(value.shadow)}
    useless = len(row.terms) > 1 and expected_zeros <= own and not zeros <= own
    return row.copied or (zeros >= expected_zeros and not useless)


def _clears_more(typed: JudgedRow, stated: JudgedRow) -> bool:
    """Whether the typed row has a zero that the stated operation would not give. The label is then what is wrong."""
    pairs = zip(typed.values[:-1], stated.expected[:-1], strict=True)
    return any(is_nil(own.shadow) and not is_nil(other.shadow) for own, other in pairs)


def _is_another_swap(operations: Sequence[Stated], inferred: Attempt) -> bool:
    """Whether one swap is stated, and all that was done is one other swap."""
    moved = [row for row in inferred.rows if row.changed]
    return (
        len(operations) == 1 and operations[0].factors is None and len(moved) == 2 and all(row.copied for row in moved)
    )


def _has_one_slip(attempt: Attempt) -> bool:
    return attempt.cost[0] == 1 and any(row.changed and row.wrong for row in attempt.rows)


def _is_plain_slip(stated: Attempt, operations: Sequence[Stated], typed: TypedMatrix) -> bool:
    """Whether the operations are clear, and give the whole matrix but for one entry."""
    differing = [row for row in stated.rows if row.wrong]
    is_single = stated.cost[0] == len(differing) == 1 and len(differing[0].wrong) == 1
    return is_single and not any(each.vague for each in operations) and not _goes_further(differing[0], typed)


def _key(previous: ValueRows, operations: Sequence[Stated]) -> Hashable:
    return id(previous), *map(id, operations)


def gives(previous: ValueRows, operations: Sequence[Stated], typed: TypedMatrix) -> bool:
    """Whether the operations, and no others, lead to this matrix."""
    if (key := _key(previous, operations)) not in typed.tried:
        typed.tried[key] = _as_stated(previous, operations, typed), (previous, *operations)
    stated = typed.tried[key][0]
    return stated is not None and not stated.cost[0]


def follow(previous: ValueRows, operations: Sequence[Stated], typed: TypedMatrix) -> Attempt:
    """The step as the operations have it or, where that fits far worse, as it can be inferred."""
    tried = typed.tried.pop(_key(previous, operations), None)  # it is not kept, because it may be changed below
    stated = tried[0] if tried else _as_stated(previous, operations, typed)
    is_irreversible = stated and any(each.fault == mistakes.LostEquation(by_operation=True) for each in stated.faults)
    if stated and (is_irreversible or not stated.cost[0]):
        return stated
    if stated and _is_plain_slip(stated, operations, typed):  # inferring is slow, and would change nothing
        return stated
    inferred = infer(previous, typed)
    if stated is None:
        return inferred
    vague = sum(each.vague for each in operations)  # with several, one wrong entry may be our own misreading
    if vague and inferred.cost[0] < stated.cost[0] and (vague > 1 or not _has_one_slip(stated)):
        return inferred
    differing = [row for row in stated.rows if row.wrong]
    if inferred.cost[0]:
        return inferred if inferred.cost[0] < len(stated.all_mistakes()) - 1 else stated
    # If a row was changed without a word and then used, the stated operation is not to blame.
    unstated = {row.index for row in differing if row.copied and _goes_further(row, typed)}
    contradicted = [
        row
        for row in differing
        if (not row.copied and not inferred.rows[row.index].changed)  # the operation has not been done to it
        or (not _goes_further(row, typed) and not any(term.index in unstated for term in row.terms))
    ]
    if any(len(row.wrong) == 1 for row in contradicted):
        return stated
    lines = typed.matrix.lines
    if _is_another_swap(operations, inferred):
        contradicted = [row for row in differing if inferred.rows[row.index].changed]
    if not contradicted:
        inferred.remarks[:] = [Noticed(Habit.UNSTATED_OPERATIONS, lines[differing[0].index])]
    for row in contradicted[:1]:
        stated.rows = [row]
        first, *rest = stated.all_mistakes()
        has_cause = not isinstance(first.fault, mistakes.WrongArithmetic | mistakes.Miscopied) and not rest
        has_cause &= not _clears_more(inferred.rows[row.index], row)
        label = next((each.line for each in operations if row.index in each.targets), operations[0].line)
        done = inferred.rows[row.index]
        is_twin = done.copied and done.changed and not inferred.rows[done.terms[0].index].changed  # and so no swap
        mislabelled = mistakes.MislabelledOperation(label, () if is_twin else done.combination)
        inferred.faults.append(first if has_cause else replace(first, fault=mislabelled))
    return inferred
