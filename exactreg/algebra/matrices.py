"""Matrices as tuples of rows, over any scalars."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import Any

from exactreg.arithmetic.scalars import Rows, Scalar, Vector, agree, dot
from exactreg.maths.tree import ONE, ZERO


def transpose(rows: Sequence[Sequence[Scalar]]) -> Rows:
    return tuple(zip(*rows, strict=True))


def multiply(left: Rows, right: Rows) -> Rows:
    columns = transpose(right)
    return tuple(times_vector(columns, row) for row in left)


def times_vector(rows: Sequence[Vector], vector: Sequence[Scalar]) -> Vector:
    return tuple(dot(row, vector) for row in rows)


def diagonal(entries: Sequence[Scalar]) -> Rows:
    return tuple(tuple(entry if i == j else ZERO for j in range(len(entries))) for i, entry in enumerate(entries))


def identity(size: int) -> Rows:
    return diagonal([ONE] * size)


def add_multiple(vector: Sequence[Scalar], factor: Scalar, other: Sequence[Scalar]) -> Vector:
    return tuple(a + factor * b for a, b in zip(vector, other, strict=True))


def plus_diagonal(rows: Rows, entries: Sequence[Scalar]) -> Rows:
    return tuple((*row[:i], row[i] + entries[i], *row[i + 1 :]) for i, row in enumerate(rows))


def beside(left: Rows, right: Rows) -> Rows:
    return tuple(a + b for a, b in zip(left, right, strict=True))


def augmented(rows: Rows, vector: Sequence[Scalar]) -> Rows:
    return tuple((*row, entry) for row, entry in zip(rows, vector, strict=True))


def columns_at(rows: Sequence[Sequence[Any]], indices: Sequence[int]) -> Rows:
    return tuple(tuple(row[index] for index in indices) for row in rows)


def reshaped(entries: Sequence[Scalar], width: int) -> Rows:
    stream = iter(entries)
    return tuple(tuple(islice(stream, width)) for _ in range(len(entries) // width))


def all_agree(left: Sequence[Scalar], right: Sequence[Scalar]) -> bool:
    return all(agree(a, b) for a, b in zip(left, right, strict=True))
