"""The nodes of a formula. Unlike a SymPy expression, a tree stays unevaluated and in order, and is cheap to build.

A rational is its own leaf, and so is a `Decimal`, which keeps the places with which it was typed.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TypeAlias

from flint import fmpq


@dataclass(frozen=True, slots=True)
class Rounded:
    """A decimal that only approximates its value, so that a relation which holds it needs ≈."""

    digits: Decimal


@dataclass(frozen=True, slots=True)
class Name:
    """A variable, such as `x`, `x1`, `beta_3` or a column's name."""

    text: str


@dataclass(frozen=True, slots=True)
class Constant:
    """`e` or `pi`."""

    text: str


@dataclass(frozen=True, slots=True)
class Glyph:
    """A sign with no value of its own, such as ⋮, ℝ or the ᵀ of a transpose."""

    text: str


@dataclass(frozen=True, slots=True)
class Words:
    """Upright text inside a formula."""

    text: str


@dataclass(frozen=True, slots=True)
class Verbatim:
    """LaTeX from a worksheet's text, already checked to be maths and nothing else."""

    source: str


@dataclass(frozen=True, slots=True)
class Sum:
    terms: tuple[Node, ...]


@dataclass(frozen=True, slots=True)
class Neg:
    operand: Node


@dataclass(frozen=True, slots=True)
class Product:
    factors: tuple[Node, ...]


@dataclass(frozen=True, slots=True)
class Quotient:
    top: Node
    bottom: Node


@dataclass(frozen=True, slots=True)
class Power:
    base: Node
    exponent: Node


@dataclass(frozen=True, slots=True)
class Indexed:
    """An entry of a matrix, such as (ΦᵀΦ)₁,₂."""

    base: Node
    index: str


@dataclass(frozen=True, slots=True)
class Call:
    function: str
    arguments: tuple[Node, ...]


@dataclass(frozen=True, slots=True)
class Brackets:
    """Items between a pair of fences: a group if there is one item, else a tuple."""

    items: tuple[Node, ...]
    fences: str = "()"


@dataclass(frozen=True, slots=True)
class Matrix:
    """`bar` is the number of columns left of the augmentation bar; `lines` says where each row was typed."""

    rows: tuple[tuple[Node, ...], ...]
    bar: int | None = None
    marks: tuple[tuple[int, int], ...] = ()
    lines: tuple[int, ...] = field(default=(), compare=False)
    fences: str = "[]"


@dataclass(frozen=True, slots=True)
class Relation:
    """A chain such as a = b ≈ c, with one sign fewer than sides."""

    sides: tuple[Node, ...]
    signs: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Row:
    """Parts side by side, with no sign between them."""

    parts: tuple[Node, ...]


Node: TypeAlias = (
    fmpq | Decimal | Rounded | Name | Constant | Glyph | Words | Verbatim | Sum | Neg | Product | Quotient | Power
    | Indexed | Call | Brackets | Matrix | Relation | Row
)  # fmt: skip

ZERO, ONE = fmpq(0), fmpq(1)
E, PI = Constant("e"), Constant("pi")
TRANSPOSE, PLUS = Glyph("ᵀ"), Glyph("⁺")
DOTS, VERTICAL_DOTS, DIAGONAL_DOTS = Glyph("⋯"), Glyph("⋮"), Glyph("⋱")


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case Sum(parts) | Product(parts) | Call(_, parts) | Brackets(parts) | Relation(parts) | Row(parts):
            return parts
        case Neg(operand):
            return (operand,)
        case Quotient(first, second) | Power(first, second):
            return (first, second)
        case Matrix(rows):
            return tuple(cell for row in rows for cell in row)
    return ()


def with_children(node: Node, parts: Iterable[Node]) -> Node:
    """A scalar formula with its children replaced."""
    match node:
        case Sum() | Product():
            return type(node)(tuple(parts))
        case Neg() | Quotient() | Power():
            return type(node)(*parts)
        case Call(function):
            return Call(function, tuple(parts))
        case Brackets(_, fences):
            return Brackets(tuple(parts), fences)
    return node


def walk(node: Node) -> Iterator[Node]:
    """Every node of the tree, in reading order."""
    pending = [node]
    while pending:
        yield (current := pending.pop())
        pending.extend(reversed(children(current)))


def names_in(*nodes: Node) -> list[str]:
    """The names in the trees, once each, in reading order."""
    return list(dict.fromkeys(part.text for node in nodes for part in walk(node) if isinstance(part, Name)))


def ungrouped(node: Node) -> Node:
    while isinstance(node, Brackets) and len(node.items) == 1 and node.fences == "()":
        node = node.items[0]
    return node


def items_of(node: Node) -> tuple[Node, ...]:
    """The entries of a tuple, a row or a column. Anything else is one entry."""
    node = ungrouped(node)
    if isinstance(node, Brackets) or (isinstance(node, Matrix) and 1 in (len(node.rows), len(node.rows[0]))):
        return children(node)
    return (node,)
