"""What the checker finds, as data."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from exactreg.arithmetic.scalars import Scalar
from exactreg.maths.tree import Matrix, Node

Verdict: TypeAlias = Literal["right", "carried", "wrong", "missing"]
STAGES = (
    *("model", "design", "gram", "moment", "normal", "elimination", "substitution", "inverse", "pinv", "iterates"),
    *("answer", "function", "residuals", "rss", "statistics", "predictions"),
)
_SEVERITY: tuple[Verdict, ...] = ("missing", "right", "carried", "wrong")


@dataclass(frozen=True, slots=True)
class Mistake:
    """Rows and columns count from 1.

    `found` and `expected` map each parameter's name, and "" for the constant part, to a scalar. `products` is the
    sum of products that gives the expected value. `detail` is what the kind needs besides, such as a row's number.
    """

    kind: str
    stage: str
    line: int | None
    row: int | None = None
    column: int | None = None
    found: dict[str, Scalar] | None = None
    expected: dict[str, Scalar] | None = None
    typed: Node | None = None
    products: tuple[tuple[Scalar, Scalar], ...] = ()
    detail: Any = None
    matrix: Matrix | None = None


@dataclass(frozen=True, slots=True)
class Remark:
    kind: str
    line: int | None = None
    detail: Any = None


@dataclass(slots=True)
class Findings:
    """`missing` holds the directions of the family that a right answer leaves out; `checked`, whether anything was."""

    mistakes: list[Mistake] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    stages: dict[str, Verdict] = field(default_factory=dict)
    complete: bool = False
    checked: bool = False
    last_line: int = 0
    missing: tuple[tuple[Scalar, ...], ...] = ()

    def note(self, stage: str, verdict: Verdict) -> None:
        self.stages[stage] = max(self.stages.get(stage, "missing"), verdict, key=_SEVERITY.index)

    def record(self, stage: str, mistakes: list[Mistake], carried: bool = False) -> None:
        self.mistakes += mistakes
        self.checked = True
        for mistake in mistakes:
            self.note(mistake.stage, "wrong")
        self.note(stage, "carried" if carried and self.mistakes else "right")

    def remark(self, kind: str, line: int | None = None, detail: Any = None) -> None:
        """Say a thing once, however often it happens."""
        if kind == "inferred" or all(each.kind != kind for each in self.remarks):
            self.remarks.append(Remark(kind, line, detail))
