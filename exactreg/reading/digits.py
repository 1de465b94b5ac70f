"""Long columns of plain decimals, turned into whole numbers digit by digit with NumPy. No float is involved."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import numpy as np

from exactreg.regression.bulk import Scaled

_MOST_DIGITS = 18  # what 64 bits always hold
_WIDEST = 24


def scaled_column(cells: Sequence[str], mark: str = ".") -> Scaled | None:
    """The column, if every cell is a sign and digits with at most one decimal mark, and otherwise None."""
    joined = "\n".join(cells) + "\n"
    if not joined.isascii():
        return None
    text = np.frombuffer(joined.encode(), np.uint8)
    ends = np.flatnonzero(text == ord("\n"))
    starts = np.concatenate(([0], ends[:-1] + 1))
    is_digit = text - ord("0") < 10
    marks = np.flatnonzero(text == ord(mark))
    negative = text[starts] == ord("-")
    signed = negative | (text[starts] == ord("+"))
    if len(ends) != len(cells) or is_digit.sum() + len(marks) + signed.sum() + len(ends) != len(text):
        return None
    marked = np.arange(len(ends)) if len(marks) == len(ends) else np.searchsorted(ends, marks)
    if (np.diff(marked) == 0).any() or (marks < starts[marked]).any() or (marks > ends[marked]).any():
        return None
    places = np.zeros(len(ends), np.int64)
    places[marked] = ends[marked] - marks - 1
    counts = ends - starts - signed
    counts[marked] -= 1
    if counts.min() < 1 or counts.max() > _MOST_DIGITS:
        return None
    digits, last = text[is_digit] - ord("0"), np.cumsum(counts) - 1
    whole = np.zeros(len(ends), np.int64)
    for back in range(int(counts.max()) - 1, -1, -1):
        whole *= 10
        whole += digits.take(last - back, mode="clip") * (counts > back)
    np.negative(whole, out=whole, where=negative)
    most = int(places.max())
    return Scaled(whole, 10**most) if places.min() == most else Scaled(whole, 10**most) * Scaled(10 ** (most - places))


def bulk_column(values: Any) -> Scaled | None:
    """Python's or NumPy's numbers in bulk, if they are whole or print as plain decimals."""
    kind = getattr(getattr(values, "dtype", None), "kind", None)
    if kind in ("i", "u"):
        return Scaled(values.astype(np.int64 if values.dtype != np.uint64 else object))
    if kind == "f" and values.dtype == np.float64:
        values = values.tolist()
    elif (kind != "f" and not set(map(type, values)) <= {int, float}) or (
        kind is None and any(type(value) is int and abs(value) > 10**_WIDEST for value in values)
    ):
        return None
    texts = list(map(str, values))
    odd = {index: text for index, text in enumerate(texts) if "e" in text or len(text) > _MOST_DIGITS}
    for index in odd:
        texts[index] = "0"
    column = scaled_column(texts)
    if column is None or not odd:
        return column
    return _patched(column, odd)


def _patched(column: Scaled, odd: dict[int, str]) -> Scaled:
    """The column with a few cells that need Python's own long integers."""
    ratios = {index: Decimal(text).as_integer_ratio() for index, text in odd.items()}
    places = max(0, *(-int(Decimal(text).as_tuple().exponent) for text in odd.values()))
    denominator = max(column.denominator, 10**places)
    whole = column.whole.astype(object) * (denominator // column.denominator)
    for index, (top, bottom) in ratios.items():
        whole[index] = top * denominator // bottom
    return Scaled(whole, denominator)
