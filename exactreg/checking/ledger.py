"""What a student has stated so far. A ledger never changes: judging a statement gives the next one."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from typing import Any, Literal, TypeAlias

from flint import fmpq

from exactreg.arithmetic.scalars import Rows
from exactreg.checking.numbers.beliefs import Belief
from exactreg.checking.numbers.operands import Operand
from exactreg.checking.numbers.polynomials import Polynomial
from exactreg.checking.numbers.values import Value, ValueRow, ValueRows
from exactreg.checking.numbers.written import Figures
from exactreg.checking.task import Task
from exactreg.checking.verdicts import Verdict
from exactreg.maths.tree import Node
from exactreg.quantities.declaring import Computed
from exactreg.reading.homework.statements import TypedOperation
from exactreg.reading.homework.statistics_labels import Kind, Label
from exactreg.structs import Struct, field, replace

# [ΦᵀΦ | Φᵀt] or a plain system; [Φ | t]; the matrix alone; [ΦᵀΦ | I]; [Φ | I].
MatrixKind: TypeAlias = Literal["system", "direct", "matrix", "inverse", "design inverse"]


class EliminationSoFar(Struct, frozen=True):
    """`matrix` is the last one, `before` the one that it came from, and `pending` the operations stated since.

    `in_margin` says that those stood beside its rows. `stepwise` says that no matrix so far was a leap, and `finished`
    that an echelon form was reached in that way. Where the work is on equations, `derived` holds the number of unknowns
    in each that was derived.
    """

    kind: MatrixKind | None = None
    matrix: ValueRows | None = None
    before: ValueRows | None = None
    pending: tuple[TypedOperation, ...] = ()
    in_margin: bool = False
    stepwise: bool = True
    finished: bool = False
    derived: frozenset[int] = frozenset()
    strayed: bool = False  # the last matrix could not be placed, and the next may follow from it


class AnswerSoFar(Struct, frozen=True):
    """`latest` is the last whole set of coefficients, and `solved` holds those that were given one at a time.

    `parameters` gives the student's own parameters in terms of the unknowns, and `chosen` holds the free unknowns that
    were given a value. `missing` holds the directions of the family that a right answer leaves out.
    """

    latest: tuple[Polynomial, ...] | None = None
    solved: Mapping[str, Polynomial] = field(default_factory=dict)
    parameters: Mapping[str, Polynomial] = field(default_factory=dict)
    free_names: frozenset[str] = frozenset()
    chosen: frozenset[str] = frozenset()
    pick: tuple[str, int] | None = None  # the latest of those and its line, until the other unknowns bear it out
    complete: bool = False
    missing: Rows = ()
    spoilt: bool = False


class DescentSoFar(Struct, frozen=True):
    """The coefficients after each update that is known, which of them were stated, and the latest gradient."""

    iterates: Mapping[int, ValueRow] = field(default_factory=dict)
    stated: frozenset[tuple[int, int]] = frozenset()
    current: int = 0
    gradient: Mapping[int, Value] = field(default_factory=dict)


class InferenceSoFar(Struct, frozen=True):
    """`focus` is the coefficient last spoken of, and `topic` the label of the last interval.

    `point` is where the student last predicted. `level` is the confidence level that they have stated, and `critical`
    their critical t for each level.
    """

    focus: int | None = None
    last_test: Kind | None = None
    tests_another_value: bool = False
    topic: Label | None = None
    topic_line: int = 0
    awaits_interval: bool = False
    point: tuple[fmpq, ...] = ()
    level: fmpq | None = None
    critical: Mapping[fmpq, Value] = field(default_factory=dict)


class CurveSoFar(Struct, frozen=True):
    """The student's a and b of a curve, and the positions of the asked points at which they have predicted y."""

    multiplier: Value | None = None
    rate: Value | None = None
    predicted: frozenset[int] = frozenset()


class Trial(Struct, frozen=True):
    """Coefficients that are only tried, by their positions, and the last `line` that gave or used them.

    Once they are all given, `ledger` has them as its answer.
    """

    values: Mapping[int, Value]
    line: int
    ledger: Ledger | None = None


class Ledger(Struct, frozen=True, dict=True):
    """Values are kept as the student wrote them, rounding and slips included, so that later lines can follow them.

    `quantities` holds those of the catalogue, and `columns` and `totals` the columns of tables and their sums, by their
    true entries. A name may be bound to a quantity, to a formula or to a value. `systems` holds those that the student
    may be solving, the likeliest first, or None if that follows from the quantities. `at` is a chosen input, and
    `basis` the terms that φ stands for if that is not all of them. `memo` holds what was worked out from all this.
    """

    task: Task
    quantities: Mapping[Computed, ValueRows] = field(default_factory=dict)
    columns: Mapping[Hashable, ValueRow] = field(default_factory=dict)
    totals: Mapping[Hashable, Value] = field(default_factory=dict)
    aliases: Mapping[str, Computed] = field(default_factory=dict)
    formulas: Mapping[str, Node] = field(default_factory=dict)
    values: Mapping[str, Operand] = field(default_factory=dict)
    figures: Figures = field(default_factory=Figures)
    systems: tuple[Belief, ...] | None = None
    equations: tuple[ValueRow, ...] = ()  # since the last matrix, with each decimal taken as exact
    typed_equations: tuple[ValueRow, ...] = ()  # all of them, with the ranges that their decimals allow
    shown: frozenset[str] = frozenset()
    shown_echelon: bool = False
    lost_track: bool = False  # of a slip, so that later figures may rest on it unseen
    basis: tuple[int, ...] = ()
    loss_arguments: tuple[int, ...] = ()  # the positions of the coefficients in the student's E(m, b)
    at: Mapping[str, Polynomial] = field(default_factory=dict)
    at_is_used: bool = False
    target_sought: Polynomial | None = None  # the y for which the student is finding x
    simpler: Ledger | None = None  # that of the work on a problem such as Ax = 0, once the student has spoken of it
    trial: Trial | None = None
    is_at_trial: bool = False  # this is the ledger of a trial, and its answer is only tried
    elimination: EliminationSoFar = field(default_factory=EliminationSoFar)
    answer: AnswerSoFar = field(default_factory=AnswerSoFar)
    descent: DescentSoFar = field(default_factory=DescentSoFar)
    inference: InferenceSoFar = field(default_factory=InferenceSoFar)
    curve: CurveSoFar = field(default_factory=CurveSoFar)

    @cached_property
    def memo(self) -> dict[Any, Any]:
        return {}

    def noting(self, values: Iterable[Value]) -> Ledger:
        return replace(self, figures=self.figures.including(values))

    def with_typed(self, equation: ValueRow) -> Ledger:
        return replace(self, typed_equations=(*self.typed_equations, equation))

    def with_answer(self, **changes: Any) -> Ledger:
        return replace(self, answer=replace(self.answer, **changes))

    def with_elimination(self, **changes: Any) -> Ledger:
        return replace(self, elimination=replace(self.elimination, **changes))

    def with_inference(self, **changes: Any) -> Ledger:
        return replace(self, inference=replace(self.inference, **changes))

    def unbinding(self, name: str) -> Ledger:
        def without(meanings: Mapping[str, Any]) -> dict[str, Any]:
            return {other: meaning for other, meaning in meanings.items() if other != name}

        return replace(
            self, aliases=without(self.aliases), formulas=without(self.formulas), values=without(self.values)
        )


Judgement: TypeAlias = tuple[Ledger, Verdict]
