"""A typed function, read as coefficients of the basis, whatever form it is written in."""

from __future__ import annotations

import random
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property

from flint import fmpq

from exactreg.algebra.solutions import back_substitute
from exactreg.arithmetic.evaluating import ball_of, parameters_of
from exactreg.checking.chains import Entry
from exactreg.checking.expressions import Evaluator
from exactreg.checking.linear import CONSTANT, Linear, generic
from exactreg.checking.task import Task
from exactreg.checking.values import Value, half_unit, is_nil, near, of_decimal
from exactreg.errors import InputError
from exactreg.maths import tree
from exactreg.maths.tree import Node

_SPARE_POINTS = 3


class Basis:
    """The terms at more points than there are terms. A function in their span is fixed by its values there."""

    def __init__(self, task: Task, evaluate: Evaluator) -> None:
        assert task.fit
        self.task, self.problem, self.evaluate = task, task.fit, Evaluator(evaluate.known, tolerant=False)

    def terms_at(self, point: dict[str, Linear]) -> list[Value]:
        at = self.evaluate.with_names(point)
        return [at.scalar(term).number for term in self.problem.terms]

    def _nearby_points(self) -> Iterator[dict[str, Linear]]:
        data, source = self.problem.data, random.Random(0)
        for count in range(20 * self.task.width + 20):
            datum = data.point(count % len(data))
            centres = {
                name: fmpq(0) if parameters_of(datum[name]) else near(ball_of(datum[name])) for name in data.inputs
            }
            yield {name: Linear.of(centre + fmpq(source.randrange(-400, 400), 997)) for name, centre in centres.items()}

    @cached_property
    def samples(self) -> list[tuple[dict[str, Linear], tuple[object, ...]]]:
        found = []
        for point in self._nearby_points():
            try:
                found.append((point, tuple(value.shadow for value in self.terms_at(point))))
            except (InputError, ZeroDivisionError):
                continue
            if len(found) == self.task.width + _SPARE_POINTS:
                return found
        raise InputError("A function cannot be checked for this basis. Give the coefficients, as in beta = (1, 2).")

    def coefficients(self, node: Node, evaluate: Evaluator | None = None) -> list[Linear] | None:
        """None if the function is no combination of the terms. Terms that are dependent add free parameters."""
        values = [(evaluate or self.evaluate).with_names(point).scalar(node) for point, _ in self.samples]
        names = list(dict.fromkeys([CONSTANT, *(name for value in values for name in value.names)]))
        width = self.task.width
        rows = tuple(
            (*terms, *(value[name].shadow for name in names))
            for (_, terms), value in zip(self.samples, values, strict=True)
        )
        elimination = generic(rows, width)
        if not all(is_nil(entry) for row in elimination.echelon[elimination.rank :] for entry in row[width:]):
            return None
        parts: list[dict[str, Value]] = [{} for _ in range(width)]
        for offset, name in enumerate(names):
            solved = back_substitute(
                tuple((*row[:width], row[width + offset]) for row in elimination.echelon), elimination.pivots, width
            )
            for own, value in zip(parts, solved.point, strict=True):
                own[name] = Value(value)
        for index, direction in zip(solved.free, solved.directions, strict=True):
            for own, value in zip(parts, direction, strict=True):
                own[f"c_{index}"] = Value(value)
        return list(map(Linear, parts))

    def entries(self, node: Node, line: int) -> list[Entry] | None:
        """The coefficients, each with the slack that the decimals in the formula give it."""
        coefficients = self.coefficients(node)
        if coefficients is None:
            return None
        decimals = [part for part in tree.walk(node) if isinstance(part, Decimal)]
        moved = [self.coefficients(_nudged(node, digits)) for digits in decimals[:40]]
        entries = []
        for index, own in enumerate(coefficients):
            parts, literal = {}, None
            for name, value in own.parts.items():
                shifts = [
                    (digits, other[index][name].shadow - value.shadow)
                    for digits, other in zip(decimals, moved, strict=False)
                    if other
                ]
                shifts = [(digits, shift) for digits, shift in shifts if not is_nil(shift)]
                parts[name] = (
                    value.widened(sum((abs(near(shift)) for _, shift in shifts), fmpq(0))) if shifts else value
                )
                if not name:
                    literal = _as_typed(value, [digits for digits, _ in shifts])
            if literal is not None and not own.names:
                entries.append(
                    Entry(Linear.of(of_decimal(literal) if isinstance(literal, Decimal) else literal), literal, line)
                )
            else:
                entries.append(Entry(Linear(parts), None, line))
        return entries


def _as_typed(value: Value, decimals: list[Decimal]) -> Decimal | fmpq | None:
    """The bare number that a coefficient is, if it is one."""
    if not decimals:
        whole = (near(value.shadow) + fmpq(1, 2)).floor() if isinstance(near(value.shadow), fmpq) else None
        return fmpq(whole) if whole is not None and is_nil(value.shadow - fmpq(whole)) else None
    signed = (
        each for each in (decimals[0], decimals[0].copy_negate()) if is_nil(of_decimal(each).shadow - value.shadow)
    )
    return next(signed, None) if len(decimals) == 1 else None


def _nudged(node: Node, digits: Decimal) -> Node:
    """The formula with this one decimal larger by half a unit in its last place."""
    if node is digits:
        return of_decimal(digits).shadow + half_unit(digits)  # type: ignore[no-any-return]
    return tree.with_children(node, [_nudged(part, digits) for part in tree.children(node)])
