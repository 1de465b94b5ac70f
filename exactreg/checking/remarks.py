"""What is worth telling a student, though it is no mistake, and why a line could not be checked."""

from __future__ import annotations

from enum import Enum, auto
from typing import TypeAlias

from exactreg.arithmetic.scalars import Scalar
from exactreg.structs import Struct


class Habit(Enum):
    CHOPPED = auto()
    COARSE = auto()
    GAVE_THE_OPTIMUM = auto()
    RESIDUAL_SIGN = auto()
    UNSTATED_OPERATIONS = auto()
    COLUMN_ORDER = auto()
    POINT_ORDER = auto()
    OWN_ORIGIN = auto()


class Noticed(Struct, frozen=True):
    habit: Habit
    line: int | None = None


class InferredOperations(Struct, frozen=True):
    """For each row that changed, its position and the multiples of rows that make it. Rows count from 0."""

    line: int
    rows: tuple[tuple[int, tuple[tuple[Scalar, int], ...]], ...]


class DigitsSpoilt(Struct, frozen=True):
    """Early rounding changed the last digits of an answer, within the tolerance."""

    line: int
    typed: Scalar
    exact: Scalar


Remark: TypeAlias = Noticed | InferredOperations | DigitsSpoilt


class Obstacle(Enum):
    UNREADABLE = auto()
    ABRIDGED = auto()
    SUPPOSED = auto()
    MISREAD = auto()
    UNLIKE_A_SLIP = auto()
    ANOTHER_PROBLEM = auto()
    MAY_FOLLOW = auto()
    MAY_BE_ROUNDED = auto()
    NEEDS_POINTS = auto()
    UNKNOWN_NAME = auto()
    UNKNOWN_FIGURES = auto()
    UNKNOWN_MATRIX = auto()
    UNKNOWN_POINT = auto()
    UNCERTAIN_NAME = auto()
    NOT_AS_DESCRIBED = auto()
    SIZES = auto()
    NO_VALUE = auto()
    TOO_HARD = auto()
    NO_SUCH_ROW = auto()
    RESULT_NOT_SHOWN = auto()
    LEADS_NOWHERE = auto()
    OTHER_INFERENCE = auto()
    OTHER_SCALE = auto()
    NOT_A_CURVE = auto()
    NO_STEP = auto()
    NO_CONCLUSION = auto()
    UNCLEAR_CASE = auto()
    OTHER_SYSTEM = auto()


class CannotCheck(Exception):
    """Figures cannot be judged. `name` is the one that is in the way, if any."""

    def __init__(self, obstacle: Obstacle, name: str = "") -> None:
        self.obstacle, self.name = obstacle, name


class Doubt(Struct, frozen=True):
    """Why a line is unchecked."""

    line: int
    obstacle: Obstacle
    name: str = ""
