"""Telling from the working as a whole when what looks like a mistake may be our own misreading.

Wrong arithmetic speaks for itself. Any other mistake rests on what we take a name or a line to mean, and is believed
less where it resembles no slip, the work around it could not be placed either, or the answer comes out right.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from flint import arb, fmpq

from exactreg.checking import mistakes
from exactreg.checking.claims.figures import is_in_arithmetic, is_near_miss, is_numeric, is_telling
from exactreg.checking.ledger import Ledger
from exactreg.checking.mistakes import UNPLACED, Mistake
from exactreg.checking.numbers.operands import shape_of
from exactreg.checking.numbers.polynomials import CONSTANT
from exactreg.checking.numbers.values import near
from exactreg.checking.remarks import Doubt, Obstacle
from exactreg.checking.verdicts import TEXT, Verdict
from exactreg.maths.tree import Power, Sum, items_of, ungrouped, walk
from exactreg.reading.homework.statements import (
    BareMatrix,
    Claim,
    Mention,
    Prose,
    Statement,
    TypedCombination,
    formulas_in,
)

_SOLVING = ("normal", "elimination", "substitution", "iterates", "answer", "function")
_ON_THE_WAY = ("design", "gram", "moment", *_SOLVING)
# Which point, level or matrix these are about is often our guess.
_LOOSELY_NAMED = (UNPLACED, "predictions", "tests", "intervals")
_UNEXPLAINED = (mistakes.WrongValue, mistakes.WrongArithmetic, mistakes.Miscopied)
_OF_A_WHOLE_LINE = (mistakes.NoSuchInverse, mistakes.NotInModel)
_MOST_LATE_SLIPS = 2
_MANY_UNPLACED = 6  # statements. With so many, much of the working is about something that we were not told
_MOST_SURE_IN_A_SENTENCE = 2  # row operations
_FEWEST_WORDS_OF_PROSE = 5
_LARGEST_ROUNDING = fmpq(1, 1000)  # as a share of the value


def with_misread_doubted(ledger: Ledger, judged: Sequence[tuple[Statement, Verdict]]) -> list[Verdict]:
    """The verdicts, in which such mistakes have become doubts. `ledger` is the last one."""
    verdicts = [verdict for _, verdict in judged]
    if not any(verdict.mistakes for verdict in verdicts):
        return verdicts
    answers = (verdict for verdict in reversed(verdicts) if "answer" in dict(verdict.shown))
    answer, elsewhere = next(answers, None) if ledger.answer.complete else None, _about_another_problem(verdicts)
    elsewhere |= _other_systems_in_question(ledger, judged) if answer and answer.is_right else set()
    prose, start = _lines_of_prose(judged), _start_of_work(verdicts)
    operations = Counter(statement.line for statement, _ in judged if isinstance(statement, TypedCombination))
    narrated = {line for line in prose if operations[line] > _MOST_SURE_IN_A_SENTENCE}
    unplaced = sum(any(each.obstacle is not Obstacle.MAY_FOLLOW for each in verdict.doubts) for verdict in verdicts)
    is_patchy, is_mostly_other_work = unplaced > 0, unplaced >= _MANY_UNPLACED
    for position, (statement, verdict) in enumerate(judged):
        if position in elsewhere:
            verdicts[position] = _doubted(verdict, Obstacle.ANOTHER_PROBLEM)
        elif verdict.mistakes and (_looks_misread(verdict, answer) or _faults_a_label_on(narrated, verdict)):
            verdicts[position] = _doubted(verdict, Obstacle.MISREAD)
        elif verdict.mistakes and _is_error_on_other_points(ledger, statement, verdict):
            verdicts[position] = _doubted(verdict, Obstacle.UNLIKE_A_SLIP)
        elif _is_off_in_last_digits(statement, verdict) and _follows_a_gap(judged, position):
            verdicts[position] = _doubted(verdict, Obstacle.MAY_BE_ROUNDED)
        elif verdict.mistakes and is_mostly_other_work and not _speaks_for_itself(statement, verdict):
            verdicts[position] = _doubted(verdict, Obstacle.UNLIKE_A_SLIP)
        elif verdict.mistakes and isinstance(statement, Claim):
            is_in_prose = statement.lines[0] in prose
            is_tabulated = isinstance(verdict.mistakes[0].fault, mistakes.NotInModel)  # the data may come from it
            is_in_story = (is_in_prose or is_tabulated) and position < start
            is_unfounded = _is_unfounded(statement, verdict, answer, is_in_story, is_patchy)
            if is_unfounded or (is_in_prose and _is_a_remark(statement, verdict)):
                verdicts[position] = _doubted(verdict, Obstacle.UNLIKE_A_SLIP)
    return verdicts


def with_story_as_text(ledger: Ledger, judged: Sequence[tuple[Statement, Verdict]]) -> list[tuple[Statement, Verdict]]:
    """A system may come from a story, such as that of a circle through (2, 3), whose points claim nothing."""
    found = list(judged)
    if ledger.task.inputs or not ledger.answer.complete or not any(verdict.doubts for _, verdict in judged):
        return found
    prose = _lines_of_prose(judged)
    for position, (statement, verdict) in enumerate(judged[: _start_of_work([each for _, each in judged])]):
        is_unclaimed = isinstance(statement, BareMatrix) or (isinstance(statement, Mention) and not statement.linked)
        is_point = is_unclaimed and any(items_of(each)[1:] for each in formulas_in(statement))
        if is_point and not verdict.checked and statement.lines[0] in prose:
            found[position] = statement, TEXT
    return found


def _lines_of_prose(judged: Sequence[tuple[Statement, Verdict]]) -> set[int]:
    words = Counter(statement.line for statement, _ in judged if isinstance(statement, Prose))
    return {line for line, count in words.items() if count >= _FEWEST_WORDS_OF_PROSE}


def _start_of_work(verdicts: Sequence[Verdict]) -> int:
    return next((position for position, verdict in enumerate(verdicts) if _is_work(verdict)), 0)


def _doubted(verdict: Verdict, obstacle: Obstacle) -> Verdict:
    return Verdict(doubts=verdict.doubts + tuple(Doubt(each.line, obstacle) for each in verdict.mistakes if each.line))


def _faults_a_label_on(lines: set[int], verdict: Verdict) -> bool:
    """Whether the rows are right, and only the operations on one of these lines are not. We may have missed one."""
    faults = [each.fault for each in verdict.mistakes]
    return all(isinstance(each, mistakes.MislabelledOperation) and each.line in lines for each in faults)


def _is_off_in_last_digits(statement: Statement, verdict: Verdict) -> bool:
    """Whether each mistake is a decimal of the answer that is all but right, and is no fault of its own arithmetic."""

    def is_close(mistake: Mistake) -> bool:
        values = mistake.values
        found, expected = (values.found.get(CONSTANT), values.expected.get(CONSTANT)) if values else (None, None)
        if not isinstance(found, fmpq) or found.q == 1 or not isinstance(expected, fmpq | arb):
            return False
        return bool(abs(found - near(expected)) <= _LARGEST_ROUNDING * abs(found))

    if not verdict.mistakes or not isinstance(statement, Claim) or is_in_arithmetic(statement, verdict.mistakes[0]):
        return False
    return all(each.stage in ("answer", "function") and is_close(each) for each in verdict.mistakes)


def _follows_a_gap(judged: Sequence[tuple[Statement, Verdict]], position: int) -> bool:
    """Whether the last statement with figures, up to this one, could not all be checked."""
    before = next((verdict for _, verdict in reversed(judged[:position]) if verdict != TEXT), TEXT)
    return bool(before.doubts or judged[position][1].doubts)


def _is_work(verdict: Verdict) -> bool:
    """Whether it is a right step. The prose before the first may tell the question's story."""
    return verdict.is_right and not verdict.carried and any(stage != "model" for stage, _ in verdict.shown)


def _is_a_remark(claim: Claim, verdict: Verdict) -> bool:
    """Whether this is like the R² = 1 of "a perfect fit has R² = 1"."""
    return verdict.mistakes[0].stage in ("rss", "statistics") and not any(map(is_telling, claim.sides))


def _about_another_problem(verdicts: Sequence[Verdict]) -> set[int]:
    """The positions of the mistakes in work that sets out again after a right answer, if it goes wrong again and again.

    A hand-in may go on to the next part of its question, with other data or another method.
    """
    done = next((position for position, verdict in enumerate(verdicts) if verdict.ends_well), len(verdicts))
    late = [position for position in range(done + 1, len(verdicts)) if verdicts[position].mistakes]
    afresh = [position for position in late if verdicts[position].mistakes[0].stage in _ON_THE_WAY]
    lines = {verdicts[position].mistakes[0].line for position in afresh}
    is_only_summary = len(lines) == 1 and all(verdicts[each].mistakes[0].stage == "answer" for each in late)
    return set(late[late.index(afresh[0]) :]) if len(afresh) > _MOST_LATE_SLIPS and not is_only_summary else set()


def _other_systems_in_question(ledger: Ledger, judged: Sequence[tuple[Statement, Verdict]]) -> set[int]:
    """The positions of the wrong equations that come before any step, if there are several and ours are all there."""
    opening = list(takewhile(lambda pair: not (pair[1].is_right and {*dict(pair[1].shown)} - {"normal"}), judged))
    given = sum(verdict.is_right and bool(verdict.shown) for _, verdict in opening)
    wrong = {k for k, (statement, verdict) in enumerate(opening) if verdict.mistakes and isinstance(statement, Claim)}
    if ledger.task.fit or given < ledger.task.height or len(wrong) < max(ledger.task.width, 2):
        return set()
    return wrong


def _is_error_on_other_points(ledger: Ledger, statement: Statement, verdict: Verdict) -> bool:
    """Whether an error such as the RMSE is written out with far fewer squares than points, as it is on a test set."""
    first = verdict.mistakes[0]
    if first.stage not in ("rss", "statistics") or not first.values or first.values.typed is None:
        return False
    squares = (part for part in walk(first.values.typed) if isinstance(part, Power) and part.exponent == 2)
    count = sum(isinstance(ungrouped(each.base), Sum) and is_numeric(each) for each in squares)
    return isinstance(statement, Claim) and 1 < count < ledger.task.height - 1


def _looks_misread(verdict: Verdict, answer: Verdict | None) -> bool:
    """Whether more is amiss than a slip of the pen explains, and yet the answer does not rest on it."""
    if any(isinstance(each.fault, mistakes.WrongShape) and each.stage == UNPLACED for each in verdict.mistakes):
        return True  # nobody's arithmetic changes a matrix's size, but two formulas may have run together
    if answer is None or not answer.is_right:
        return False
    in_chain = [each for each in verdict.mistakes if each.row is None and each.stage != "function"]
    is_strange = any(isinstance(each.fault, mistakes.WrongShape | mistakes.NotImplied) for each in verdict.mistakes)
    is_unlikely = len(in_chain) > 1 or verdict.is_unlikely or _has_right_side_negated(verdict)
    return is_strange or (is_unlikely and not answer.carried)


def _has_right_side_negated(verdict: Verdict) -> bool:
    """Some write the rows of ax + by + c = 0, with c and not −c in the last column."""
    return len(verdict.mistakes) > 1 and all(
        isinstance(each.fault, mistakes.WrongSign) and each.matrix and each.column == len(each.matrix.rows[0]) > 2
        for each in verdict.mistakes
    )


def _is_unfounded(claim: Claim, verdict: Verdict, answer: Verdict | None, is_in_story: bool, is_patchy: bool) -> bool:
    """Whether the mistake resembles no slip, and nothing else bears out our reading of its line."""
    first = verdict.mistakes[0]
    if is_in_arithmetic(claim, first):
        return False
    is_loose = first.stage in _LOOSELY_NAMED or isinstance(first.fault, _OF_A_WHOLE_LINE)
    is_of_story = is_in_story and first.stage == "elimination" and not _is_explained(first)
    if _is_like_a_slip(verdict) and not (is_loose and verdict.doubts) and not is_of_story:
        return False
    ends_right = answer is not None and answer.is_right and not answer.carried
    if is_loose:
        return is_patchy or is_in_story
    return first.stage in _SOLVING and (is_patchy or is_in_story) and (ends_right or (is_patchy and is_in_story))


def _speaks_for_itself(statement: Statement, verdict: Verdict) -> bool:
    """Whether it is wrong arithmetic, or the one slip in a step, whatever else the working is about."""
    first = verdict.mistakes[0]
    if isinstance(statement, Claim):
        return is_in_arithmetic(statement, first)
    return first.stage == "elimination" and not verdict.mistakes[1:]


def _is_explained(mistake: Mistake) -> bool:
    """Whether its cause is known. An equation that is right but for one number has no `typed` formula at fault."""
    return not isinstance(mistake.fault, _UNEXPLAINED) or mistake.values is None or mistake.values.typed is None


def _is_like_a_slip(verdict: Verdict) -> bool:
    """Whether it has a cause that we can name, spoils a small part of a matrix, or comes near the right value."""
    first = verdict.mistakes[0]
    if isinstance(first.fault, _OF_A_WHOLE_LINE):
        return False
    if _is_explained(first):
        return True
    if first.matrix:  # one entry, or else one row or column with the rest right
        is_one_line = 1 in (
            len({each.row for each in verdict.mistakes}),
            len({each.column for each in verdict.mistakes}),
        )
        return not verdict.mistakes[1:] or (is_one_line and min(shape_of(first.matrix.rows)) > 1)
    return is_near_miss(first)
