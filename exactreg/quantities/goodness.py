"""How well a fit does: its residuals, their sum of squares, and the statistics that follow."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from flint import fmpq

from exactreg.algebra.matrices import times_vector
from exactreg.algebra.systems import System
from exactreg.arithmetic.scalars import Scalar
from exactreg.quantities.declaring import Freedom, Intermediate, Known, Quantity
from exactreg.quantities.equations import DESIGN, INVERSE, SOLUTION, TARGETS
from exactreg.regression.problem import Problem
from exactreg.regression.solving import SolvedFit


def _residuals(_: Known, targets: Any, fitted: Any) -> Any:
    return tuple(target - value for target, value in zip(targets, fitted, strict=True))


def _at_points(fit: SolvedFit, value_at: Callable[[int], Scalar]) -> tuple[Scalar | None, ...]:
    """None stands where the members of a family disagree."""
    return tuple(
        value_at(index) if fit.statistics.determines(index) else None for index in range(len(fit.problem.data))
    )


def _total_squares(known: Known, targets: Any) -> Any:
    squares = known.inner(targets, targets)
    if not known.truth.centred:
        return squares
    total = known.total(targets)
    return squares - total * total / known.total([fmpq(1)] * len(targets))


def is_plain_optimum(problem: Problem | System) -> bool:
    """Whether the coefficients are the least-squares estimate itself: not shrunk by a ridge, and not an iterate."""
    return isinstance(problem, Problem) and not problem.has_ridge and not problem.schedule


def _standard_errors(known: Known, variance: Any, inverse: Any) -> Any:
    return tuple(known.root(row[index] * variance) for index, row in enumerate(inverse))


FITTED = Quantity(
    "fitted",
    "residuals",
    lambda _, design, solution: times_vector(design, solution),
    (DESIGN, SOLUTION),
    spellings=("yhat", "that", "bhat"),
    letters=("p", "h", "f", "ypred", "predictions"),
    shortcut=lambda fit: _at_points(fit, fit.statistics.fitted),
    per_point=True,
)
RESIDUALS = Quantity(
    "residuals",
    "residuals",
    _residuals,
    (TARGETS, FITTED),
    spellings=("r", "e", "residuals", "residual"),
    letters=("epsilon", "ehat", "error", "errors", "err", "res", "d", "v"),
    freedom=Freedom.SIGN,
    shortcut=lambda fit: _at_points(fit, fit.statistics.residual),
    per_point=True,
)
RSS = Quantity(
    "rss",
    "rss",
    lambda known, residuals: known.inner(residuals, residuals),
    (RESIDUALS,),
    spellings=("RSS", "SSE", "SSR", "SSres", "SSRes", "SSresidual", "SSerror", "SCE", "SCR", "SQE", "SQR", "JKG"),
    letters=("ESS",),
    shortcut=lambda fit: fit.statistics.rss,
)
HALF_RSS = Quantity("half_rss", "rss", lambda _, rss: rss / 2, (RSS,))
MEAN_SQUARE = Intermediate("mse", "statistics", lambda known, rss: rss / known.truth.points, (RSS,), spellings=("MSE",))
RMSE = Quantity(
    "rmse", "statistics", lambda known, mean: known.root(mean), (MEAN_SQUARE,), spellings=("RMSE",), decimal=True
)
TOTAL_SQUARES = Quantity(
    "ss_total",
    "anova",
    _total_squares,
    (TARGETS,),
    spellings=("SST", "TSS", "SStot", "SStotal", "SSTO", "SCT", "SQT", "JKT"),
    shortcut=lambda fit: fit.statistics.spread,
)
EXPLAINED_SQUARES = Quantity(
    "ss_regression",
    "anova",
    lambda _, total, rss: total - rss,
    (TOTAL_SQUARES, RSS),
    spellings=("SSR", "SSreg", "ESS", "SCE", "SCR", "SQE", "SQR", "JKR"),
    letters=("SSE",),
)
R_SQUARED = Quantity(
    "r_squared",
    "statistics",
    lambda known, rss, total: -known.ratio(rss, total) + 1,
    (RSS, TOTAL_SQUARES),
    spellings=("R^2", "r^2"),
)
RESIDUAL_VARIANCE = Intermediate(
    "residual_variance",
    "statistics",
    lambda known, rss: known.ratio(rss, fmpq(max(known.truth.freedom, 0))),
    (RSS,),
    spellings=("MSE", "MSres", "MSRes", "MSerror", "MSR"),
    letters=("s^2", "sigmahat^2", "sigma^2", "se^2"),
)
RESIDUAL_SD = Quantity(
    "residual_sd",
    "statistics",
    lambda known, variance: known.root(variance),
    (RESIDUAL_VARIANCE,),
    letters=("s", "sigmahat", "sigma", "se", "RSE", "RMSE"),
    decimal=True,
)
STANDARD_ERRORS = Quantity(
    "standard_errors",
    "statistics",
    _standard_errors,
    (RESIDUAL_VARIANCE, INVERSE),
    applies=is_plain_optimum,
    decimal=True,
)
