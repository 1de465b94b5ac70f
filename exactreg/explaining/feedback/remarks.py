"""Remarks on right work, and the reasons that a line could not be checked, in a tutor's words."""

from __future__ import annotations

from collections.abc import Sequence

from flint import fmpq

from exactreg.arithmetic.scalars import Scalar
from exactreg.checking.numbers.values import same
from exactreg.checking.remarks import DigitsSpoilt, Doubt, Habit, InferredOperations, Noticed, Obstacle, Remark
from exactreg.checking.task import Task
from exactreg.document import Line, line
from exactreg.explaining.feedback.mistakes import operation_made_of
from exactreg.explaining.feedback.quoting import name_as_written
from exactreg.explaining.numerals import Numerals
from exactreg.explaining.topics.elimination import row_name
from exactreg.explaining.words import joined
from exactreg.maths.building import related
from exactreg.maths.plain import plain
from exactreg.maths.tree import ONE, Node

_HABITS = {
    Habit.CHOPPED: "a decimal is cut off, not rounded. That passes, but rounding is closer.",
    Habit.COARSE: "a whole number passes for this irrational value, but give a few decimal places.",
    Habit.GAVE_THE_OPTIMUM: "this is the exact optimum. The exercise asks for the iterates, which only approach it.",
    Habit.RESIDUAL_SIGN: "your residuals are fitted value less target, the opposite of ours. Either will do.",
    Habit.UNSTATED_OPERATIONS: "you did more than the operations that you stated. The matrix is right.",
    Habit.COLUMN_ORDER: "Your terms are in another order than the problem's. That is fine, as you keep to it.",
    Habit.POINT_ORDER: "Your points are in another order than the problem's. That is fine, as you keep to it.",
    Habit.OWN_ORIGIN: "You count the years from an origin of your own. That is fine, but say which year it is.",
}
_RESULT_OF_A_FIT = "Write a result like X^T X = [2 7; 7 29], or beta = (5/7, -1.3)."
_RESULT_OF_A_SYSTEM = "Write a result like 2x + 7y = 3, or x = 5/7."
_A_RESULT = "{result}"
# Each is the reason, and a form that can be checked. {name} stands for the name that is in the way.
_OBSTACLES = {
    Obstacle.UNREADABLE: f"its maths could not be read. Look for a missing bracket, sign or entry. {_A_RESULT}",
    Obstacle.ABRIDGED: (
        "it leaves something out with dots, and the numbers around them are not the expected ones. Look at them again, "
        "or write it out in full."
    ),
    Obstacle.SUPPOSED: (
        "these are not this problem's figures, but the sentence may be about another case. If it is about this one, "
        "look at them again."
    ),
    Obstacle.NEEDS_POINTS: "it needs the points themselves, and the problem gives only their sums.",
    Obstacle.MISREAD: "it does not fit the rest of the working, which is right. It may mean something else.",
    Obstacle.UNLIKE_A_SLIP: (
        "its figures are far from those that this problem gives. Either they are wrong, or the line is about "
        "something else."
    ),
    Obstacle.ANOTHER_PROBLEM: (
        "neither it nor the work around it fits this problem, whose answer you have right. If it is about another, "
        "check that by itself."
    ),
    Obstacle.MAY_FOLLOW: "it is not the true value, but it may follow from an earlier mistake. Put that right first.",
    Obstacle.MAY_BE_ROUNDED: "its last digits are off, which may come of rounding in a line that could not be checked.",
    Obstacle.UNKNOWN_NAME: "it is not clear what {name} stands for. Say so first, as in y = m x + b or S = sum(x y).",
    Obstacle.UNCERTAIN_NAME: (
        "{name} has several usual meanings, and these figures fit none of them. Look at them again, or use a name "
        "such as RSS, Sxy or beta_1."
    ),
    Obstacle.NOT_AS_DESCRIBED: (
        "this figure is not what those words usually mean for this problem. Look at it again, or show how you "
        "worked it out."
    ),
    Obstacle.UNKNOWN_FIGURES: f"its figures have no name, and match no result of this problem. {_A_RESULT}",
    Obstacle.UNKNOWN_MATRIX: (
        "this matrix has no name, and does not follow from the one before. Name it, or write each row of a step like "
        "0 7 | -4."
    ),
    Obstacle.UNKNOWN_POINT: (
        "it is not clear at which coefficients this derivative is taken. Look at it again, and write it in the "
        "unknowns, like dE/db = 6a + 14b - 28."
    ),
    Obstacle.SIZES: f"the sizes of its vectors and matrices do not fit together. {_A_RESULT}",
    Obstacle.NO_VALUE: f"something in it has no value here, such as a division by zero. {_A_RESULT}",
    Obstacle.TOO_HARD: f"this kind of formula is beyond the checker. {_A_RESULT}",
    Obstacle.OTHER_INFERENCE: (
        "these are not the figures that were expected, but they may be for another test, level or point, or come of "
        "rounding. Look at them again, and write them like t(b1) = 0.82/0.12 = 6.83 or 95% CI for b1 = (0.52, 1.12)."
    ),
    Obstacle.OTHER_SCALE: (
        "these are not the figures of the line through the logarithms, but they may be measured on the curve itself. "
        "Look at them again, and write a prediction like y(5) = 24.4."
    ),
    Obstacle.NOT_A_CURVE: (
        "this is neither the line through the logarithms nor the curve. Write them like ln y = 0.69 + 0.5x and "
        "y = 2 e^(0.5x), or like ln y = 0.69 + 1.5 ln x and y = 2 x^1.5."
    ),
    Obstacle.NO_STEP: "it comes from no two of the equations before it. Look at it again, or show the step between.",
    Obstacle.NO_CONCLUSION: (
        "nothing that could be read says what happens for these values. Write it like: If k = 2, there is no solution."
    ),
    Obstacle.UNCLEAR_CASE: (
        "it is not right for the case that it seems to be about. Start each case with a line such as: If k = 2"
    ),
    Obstacle.OTHER_SYSTEM: "its conclusion does not hold for this system. Either it is wrong, or it is about another.",
    Obstacle.NO_SUCH_ROW: "it names a row that the matrix does not have. Write an operation like R2 <- R2 - 5R1.",
    Obstacle.LEADS_NOWHERE: (
        "this operation clears no entry, and gives neither the matrix before it nor one after it. Look at it again."
    ),
    Obstacle.RESULT_NOT_SHOWN: (
        "this operation removes no unknown, and gives none of the equations near it. Look at it again, and write the "
        "equation that it gives."
    ),
}


def doubt_line(doubt: Doubt, task: Task) -> Line:
    name = "its name" if not doubt.name else f"“{plain(name_as_written(doubt.name[:40]))}”"
    return (_OBSTACLES[doubt.obstacle].format(name=name, result=_RESULT_OF_A_FIT if task.fit else _RESULT_OF_A_SYSTEM),)


def _is_one_operation(row: int, terms: Sequence[tuple[Scalar, int]]) -> bool:
    """Whether it scales the row, adds a multiple of another to it, or does both in whole numbers, as 3R₂ − 2R₁ does."""
    own = [factor for factor, source in terms if source == row]
    is_whole = all(isinstance(factor, fmpq) and factor.q == 1 for factor, _ in terms)
    return bool(own) and (len(terms) == 1 or is_whole or same(own[0], ONE) or same(own[0], -ONE))


def _moves(remark: InferredOperations) -> dict[int, int]:
    """The rows that were only moved, each with the place that it came from."""
    return {row: terms[0][1] for row, terms in remark.rows if len(terms) == 1 and same(terms[0][0], ONE)}


def _operations(remark: InferredOperations, numerals: Numerals) -> list[Node] | None:
    """None if any of them is too involved to be what the student did."""
    moved = _moves(remark)
    found: list[Node | None] = []
    for row, terms in remark.rows:
        if row not in moved or moved.get(moved[row]) != row:
            found.append(operation_made_of(row, terms, numerals) if _is_one_operation(row, terms) else None)
        elif row < moved[row]:
            found.append(related(row_name(row), "↔", row_name(moved[row])))
    return None if None in found else [each for each in found if each is not None]


def remark_line(remark: Remark, numerals: Numerals, hint: bool) -> Line:
    opening = f"Line {remark.line}: " if remark.line else ""
    match remark:
        case Noticed(habit):
            return (opening + _HABITS[habit],)
        case DigitsSpoilt(_, typed, exact):
            values = (
                () if hint else line(" Without it, {} would be {}.", numerals.decimal(typed), numerals.decimal(exact))
            )
            return (opening, "this follows from your figures, but rounding early has spoilt its last digits.", *values)
    operations = _operations(remark, numerals)
    if operations is None and len(_moves(remark)) == len(remark.rows):
        return (opening + "no row operation is stated, so this step was read as only moving rows.",)
    if operations is None:
        return (opening + "this matrix skips several row operations. Show each step.",)
    return (opening, "no row operation is stated, so this step was read as ", *joined(operations), ".")
