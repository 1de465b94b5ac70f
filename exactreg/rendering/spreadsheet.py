"""Rows as CSV that a spreadsheet opens as text and numbers, never as formulas."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Sequence


def _inert(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    # A spreadsheet that splits at semicolons or tabs would start a new cell there, so those count as starts too.
    return re.sub(r"(^|[;\t\r\n])(\s*[=+\-@])", r"\1'\2", cell)


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    csv.writer(buffer := io.StringIO(), lineterminator="\n").writerows([_inert(cell) for cell in row] for row in rows)
    return buffer.getvalue()
