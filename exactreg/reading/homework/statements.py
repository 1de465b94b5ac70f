"""What a hand-in says, as data. Nothing here is judged yet, and every name is as the student spelt it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from decimal import Decimal
from functools import cached_property
from typing import Literal, TypeAlias

from flint import fmpq

from exactreg.maths.tree import Matrix, Neg, Node, Quotient, walk
from exactreg.structs import Struct

Status: TypeAlias = Literal["none", "family", "unique"]


class Side(Struct, frozen=True):
    """One side of an equals sign, and the lines on which it stands.

    `node` is None if it cannot be read. `has_figures` then tells whether it holds more than a general formula would.
    A side that leaves something out with dots has no value either, and `abridged` holds the numbers that it shows.
    `shortened` holds its matrices with dots in them.
    One that is `in_parameters`, such as k² − 1, has no names but the problem's own symbols, and is no general formula.
    """

    node: Node | None
    lines: tuple[int, ...]
    has_figures: bool = True
    abridged: tuple[Decimal | fmpq, ...] | None = None
    shortened: tuple[Matrix, ...] = ()
    in_parameters: bool = False

    @property
    def line(self) -> int:
        return self.lines[0]

    @property
    def formula(self) -> Node:
        """The node of a side that is known to have been read."""
        assert self.node is not None
        return self.node


class Claim(Struct, frozen=True):
    """A chain of equal things, which is an `update` if written with ← or :=.

    It is `supposed` just after a word such as "if", and `conditional` anywhere later in such a sentence.
    Words that change its subject, as "twice the" does, also make it `conditional`: it may not mean what it says.
    `about` holds the words just before it, nearest first.
    """

    sides: tuple[Side, ...]
    supposed: bool = False
    update: bool = False
    signs: tuple[str, ...] = ()
    conditional: bool = False
    about: tuple[str, ...] = ()

    @property
    def is_tried(self) -> bool:
        """Whether it is surely no result. In "a slope of b = 2", it may be one."""
        return self.supposed and self.about[:1] != ("of",)

    @property
    def lines(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(line for side in self.sides for line in side.lines))


class Mention(Struct, frozen=True):
    """Figures with no equals sign, as in "the slope of this line is 1.5".

    `about` holds the words and names before them in the sentence, nearest first. They are `linked` if only a word
    such as "is" stands between the nearest and the figures. Several numbers with no brackets are a list,
    and a percentage of the variation is a share.
    """

    side: Side
    about: tuple[str, ...] = ()
    linked: bool = False
    is_list: bool = False
    is_share: bool = False

    @property
    def lines(self) -> tuple[int, ...]:
        return self.side.lines


class TypedSwap(Struct, frozen=True):
    """An exchange of two rows, which count from 0."""

    line: int
    rows: tuple[int, int]

    @property
    def lines(self) -> tuple[int, ...]:
        return (self.line,)


class TypedCombination(Struct, frozen=True):
    """One of the rows `targets`, which count from 0, becomes `formula`, which is in the names R_1, R_2, ….

    A `vague` one, such as -2R1 in a sentence, may be only part of what the student meant.
    """

    line: int
    targets: tuple[int, ...]
    formula: Node
    vague: bool = False

    @property
    def lines(self) -> tuple[int, ...]:
        return (self.line,)


TypedOperation: TypeAlias = TypedSwap | TypedCombination


class Reference(Struct, frozen=True):
    """The `label` of an equation, such as 2, and the earlier `lines` on which it was given."""

    label: str
    lines: tuple[int, ...]


class Recipe(Struct, frozen=True):
    """How an equation is made from others, as in (2) − 3×(1): each factor, with the equation that it multiplies.

    In 4x = 8 | :4, the one equation is that on the recipe's own line, and has no label.
    """

    line: int
    terms: tuple[tuple[Node, Reference], ...]

    @property
    def lines(self) -> tuple[int, ...]:
        return (self.line,)


class BareMatrix(Struct, frozen=True, dict=True):
    """A matrix with no name, most often a step of an elimination. `margin` holds the operations beside its rows."""

    matrix: Matrix
    margin: tuple[TypedOperation, ...] = ()

    @property
    def lines(self) -> tuple[int, ...]:
        return self.matrix.lines

    @cached_property
    def parts(self) -> list[Node]:
        """What `parts_in` gives. It is kept, since it is often asked for, and most entries add nothing to it."""
        return _parts_of([self.matrix])


class Cell(Struct, frozen=True):
    """A cell of a table: its formulas, such as Σx and 9 in "Σx = 9", and its words."""

    sides: tuple[Side, ...]
    words: tuple[str, ...]
    line: int


class TypedTable(Struct, frozen=True):
    rows: tuple[tuple[Cell, ...], ...]

    @property
    def lines(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(cell.line for row in self.rows for cell in row))


class Conclusion(Struct, frozen=True):
    """Words such as "no solution" or "z is free". Unless `asserted`, they may be part of a general remark.

    Words that are `inferred` follow a reason, so they are about this system or some other in particular.
    """

    line: int
    status: Status
    free: tuple[str, ...] = ()
    asserted: bool = True
    inferred: bool = False

    @property
    def lines(self) -> tuple[int, ...]:
        return (self.line,)


class Condition(Struct, frozen=True):
    """What is said of a problem's parameters: `left` is one of the `values` or, unless `is_equal`, none of them.

    Conditions that are stated together, as in "h = 12 and k ≠ 2", have the same `group`.
    """

    line: int
    left: Node
    values: tuple[Node, ...]
    is_equal: bool
    group: Hashable = None

    @property
    def lines(self) -> tuple[int, ...]:
        return (self.line,)


class CaseConclusion(Struct, frozen=True):
    """Words that give the number of solutions in some case, as one of the `statuses`.

    `group` is that of the conditions on its own line. Words such as "unless" make it `hedged`, so that it may say the
    opposite. With `is_for_the_rest`, it is about all cases that have had no conclusion, as after "otherwise".
    """

    line: int
    statuses: frozenset[Status]
    group: Hashable = None
    hedged: bool = False
    is_for_the_rest: bool = False

    @property
    def lines(self) -> tuple[int, ...]:
        return (self.line,)


class Prose(Struct, frozen=True):
    """A word, or a formula that claims nothing. It is kept so that the work can be shown as it was written."""

    line: int
    part: str | Node
    is_denied: bool = False  # it follows a word such as "not"

    @property
    def lines(self) -> tuple[int, ...]:
        return (self.line,)


AboutCases: TypeAlias = Condition | CaseConclusion
Statement: TypeAlias = (
    Prose | Claim | Mention | BareMatrix | TypedTable | Conclusion | TypedOperation | Recipe | AboutCases
)


def nodes_of(sides: Iterable[Side]) -> list[Node]:
    """The formulas of those sides that could be read."""
    return [side.node for side in sides if side.node is not None]


def formulas_in(statement: Statement) -> list[Node]:
    """Every formula of the statement that could be read."""
    match statement:
        case Claim(sides):
            return nodes_of(sides)
        case Prose(_, part):
            return [] if isinstance(part, str) else [part]
        case Mention(side):
            return nodes_of([side])
        case TypedTable(rows):
            return nodes_of(side for row in rows for cell in row for side in cell.sides)
        case Condition(_, left, values):
            return [left, *values]
        case BareMatrix(formula) | TypedCombination(_, _, formula):
            return [formula]
    return []


def parts_in(statement: Statement) -> list[Node]:
    """The nodes of the statement's formulas in reading order, other than whole numbers, signs and fractions."""
    return statement.parts if isinstance(statement, BareMatrix) else _parts_of(formulas_in(statement))


def _parts_of(formulas: Iterable[Node]) -> list[Node]:
    return [part for formula in formulas for part in walk(formula) if type(part) not in (fmpq, Neg, Quotient)]
