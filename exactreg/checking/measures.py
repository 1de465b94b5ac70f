"""Residuals, errors and iterates, worked out from the student's own coefficients."""

from __future__ import annotations

from collections.abc import Sequence

from flint import fmpq

from exactreg.arithmetic.scalars import dot
from exactreg.checking.expressions import Cells, Evaluator, as_cells
from exactreg.checking.linear import CONSTANT, Linear
from exactreg.checking.quantities import Quantities, X, Y
from exactreg.checking.values import NOUGHT, Value
from exactreg.errors import InputError
from exactreg.maths.tree import ONE, Call, E, Name, Node, Power, Product
from exactreg.regression.fitting import minimise
from exactreg.regression.statistics import Statistics

RESIDUALS = Name("r")
MEASURES = (
    *map(Name, ("r", "yhat", "RSS", "E", "RMSE", "MSE", "n", "N")),
    *(E, Power(Name("R"), fmpq(2)), Power(RESIDUALS, fmpq(2)), Product((Name("E"), Name("beta")))),
)


def _square(value: Value) -> Value:
    squared = value * value
    return Value(
        squared.shadow,
        squared.true,
        squared.written,
        squared.range and (max(squared.range[0], fmpq(0)), squared.range[1]),
    )


def measure(name: Node, quantities: Quantities, beta: Sequence[Linear]) -> tuple[str, Cells]:
    """The stage that a measure belongs to, and its value. Residuals that the student has stated carry forward."""
    task = quantities.task
    assert task.fit
    count = fmpq(len(task.normal.design.counted))
    if name in (Name("n"), Name("N")):
        return "model", ((Linear.of(count),),)
    fitted = [dot(beta, row) for row in quantities.grid(X)]
    if name == Name("yhat"):
        return "residuals", tuple(zip(fitted))
    fitted = [row[0] for row in quantities.stated.get(Name("yhat"), ())] or fitted
    targets = [row[0] for row in quantities.grid(Y)]
    residuals = [target - each[CONSTANT] for target, each in zip(targets, fitted, strict=True)]
    if name == RESIDUALS:
        return "residuals", tuple((Linear.of(each),) for each in residuals)
    if stated := quantities.stated.get(RESIDUALS):
        residuals = [row[0].number for row in stated]
    weights = task.weights or (ONE,) * len(targets)
    rss = sum((_square(each) * weight for each, weight in zip(residuals, weights, strict=True)), NOUGHT)
    if name == Name("RSS"):
        return "rss", ((Linear.of(rss),),)
    if stated := quantities.stated.get(Name("RSS")):
        rss = stated[0][0].number
    mean = Linear.of(rss / count)
    if name == Name("MSE"):
        return "statistics", ((mean,),)
    if name == Name("RMSE"):
        return "statistics", as_cells(Evaluator(lambda node: mean if node == name else None)(Call("sqrt", (name,))))
    if isinstance(name, Power):
        spread = Statistics(minimise(task.normal)).spread
        try:
            return "statistics", ((Linear.of(-(rss / spread) + ONE),),)
        except ZeroDivisionError:
            raise InputError("R^2 is undefined here, since the targets do not vary.") from None
    penalty = sum(
        (_square(each[CONSTANT]) * size for each, size in zip(beta, task.normal.penalties, strict=True)), NOUGHT
    )
    return "rss", ((Linear.of((rss + penalty) * task.fit.loss_scale),),)
