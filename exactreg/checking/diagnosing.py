"""Naming the slip behind a wrong number. A diagnosis is claimed only where it reproduces that number."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from flint import fmpq

from exactreg.arithmetic.field import Formal
from exactreg.arithmetic.rounding import Rounding, rounded
from exactreg.arithmetic.scalars import Scalar, dot
from exactreg.checking.findings import Mistake
from exactreg.checking.values import Typed, Value, fits, is_nil, same
from exactreg.maths.tree import ONE, Node

Products = tuple[tuple[Scalar, Scalar], ...]


def _digits_swapped(typed: Typed, expected: Scalar) -> bool:
    if isinstance(expected, Formal) or isinstance(typed.point, Formal):
        return False
    if isinstance(typed.literal, Decimal):
        places = -int(typed.literal.as_tuple().exponent)
        if not 0 <= places <= 30:
            return False
        found, right = f"{typed.literal:f}", f"{rounded(expected, Rounding(places, places=True)):f}"
    elif isinstance(expected, fmpq) and isinstance(typed.point, fmpq):
        found, right = str(typed.point), str(expected)
    else:
        return False
    pairs = (found.span() for found in re.finditer(r"(?=([0-9]))", right[:200]))
    swaps = (right[:i] + right[i + 1] + right[i] + right[i + 2 :] for i, _ in pairs if right[i + 1 : i + 2].isdecimal())
    return found != right and found in swaps


def _slips(
    products: Products, others: Sequence[tuple[int, Scalar]], last_column: bool
) -> Iterator[tuple[str, Any, Scalar]]:
    """What a row operation gives under each common slip. Its first product is the row's own entry."""
    (own_factor, own), *rest = products
    if (rest or not same(own_factor, ONE)) and last_column:
        yield "unchanged", None, own
    if len(rest) == 1:
        factor, other = rest[0]
        subtracts = not isinstance(factor, Formal) and factor < 0
        yield "sign", "added" if subtracts else "subtracted", own_factor * own - factor * other
        if not isinstance(factor, Formal):
            yield "multiplier", None, own_factor * own + (-other if subtracts else other)
        for row, entry in others:
            yield "wrong-row", row + 1, own_factor * own + factor * entry
    elif not rest and not is_nil(own_factor):
        yield "inverted-factor", None, own / own_factor
    if rest or not same(own_factor, ONE):
        yield "unchanged-entry", None, own


def wrong_entry(
    stage: str,
    line: int,
    place: tuple[int | None, int | None],
    node: Node | None,
    typed: Typed,
    expected: Value,
    products: Products = (),
    operation: tuple[Sequence[tuple[int, Scalar]], bool] | None = None,
) -> Mistake:
    """`operation` is set for a row operation: the other rows' entries in this column, and whether it is the last."""
    kind, detail = "arithmetic" if products else "value", None
    copied = operation is not None and len(products) == 1 and same(products[0][0], ONE)
    slips = _slips(products, *operation) if operation and products else ()
    if found := next(
        (slip for slip in slips if fits(typed, slip[2]) and not is_nil(typed.point - expected.shadow)), None
    ):
        kind, detail, _ = found
    elif not is_nil(expected.shadow) and fits(typed, -expected.shadow):
        kind = "sign"
    elif _digits_swapped(typed, expected.shadow):
        kind = "transposed-digits"
    if copied:
        kind, detail, products = "miscopied" if kind == "arithmetic" else kind, None, ()
    if products and not same(dot(*zip(*products, strict=True)), expected.written):
        products = ()
    return Mistake(kind, stage, line, *place, {"": typed.point}, {"": expected.shadow}, node, products, detail)
