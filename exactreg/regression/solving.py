"""A problem solved by the method that it asks for."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from exactreg import limits
from exactreg.algebra.cases import Conditions, Split, by_cases, defined_where
from exactreg.algebra.elimination import Elimination
from exactreg.algebra.solutions import SolutionSet
from exactreg.arithmetic.evaluating import parameters_of
from exactreg.arithmetic.precision import Unwieldy
from exactreg.errors import InputError
from exactreg.maths.tree import names_in
from exactreg.regression.descent import Descent
from exactreg.regression.design import exact_values, formulas_of
from exactreg.regression.fitting import NormalEquations, Optimum, minimise, normal_equations
from exactreg.regression.problem import Problem
from exactreg.regression.routes import InverseRoute, PinvRoute, QRRoute, by_inverse, by_pseudoinverse, by_qr
from exactreg.regression.statistics import Statistics

Route: TypeAlias = InverseRoute | PinvRoute | QRRoute | Descent

_ROUTES: dict[str, Callable[[Optimum], Route]] = {
    "inverse": by_inverse,
    "pinv": by_pseudoinverse,
    "qr": by_qr,
    "lms": Descent,
    "gradient": Descent,
}


@dataclass(frozen=True)
class SolvedFit:
    """`route` is None for the two elimination methods, whose working is the optimum's own."""

    optimum: Optimum
    route: Route | None

    @property
    def problem(self) -> Problem:
        return self.optimum.normal.problem

    @property
    def normal(self) -> NormalEquations:
        return self.optimum.normal

    @property
    def elimination(self) -> Elimination:
        return self.optimum.elimination

    @property
    def rank(self) -> int:
        return self.optimum.rank

    @property
    def exact(self) -> bool:
        return self.route.exact if isinstance(self.route, Descent) else self.optimum.normal.design.exact

    @cached_property
    def solutions(self) -> SolutionSet:
        if isinstance(self.route, Descent):
            return SolutionSet(self.route.iterate(self.route.updates))
        return self.optimum.solutions

    @cached_property
    def statistics(self) -> Statistics:
        return Statistics(self.optimum, self.solutions.point if isinstance(self.route, Descent) else None)


@dataclass(frozen=True, slots=True)
class FitCases:
    """The normal equations with the parameters left open, and the cases into which their solution splits."""

    normal: NormalEquations
    split: Split[SolvedFit]

    @property
    def problem(self) -> Problem:
        return self.normal.problem


def solve_fit(problem: Problem, exact: bool) -> SolvedFit | FitCases:
    if problem.method in ("pinv", "qr", "lms"):
        limits.POINTWISE_WORK.check(len(problem.data) * len(problem.terms) ** 2)
    if not problem.symbols:
        return _solve(problem, exact, Conditions())
    positive = {*parameters_of(problem.ridge), *(() if problem.weights is None else _weight_parameters(problem))}
    entries = [entry for row in exact_values(formulas_of(problem), problem.data) for entry in row]
    given = defined_where(entries, frozenset(positive))
    result = by_cases(lambda conditions: _solve(problem, True, conditions), given)
    if not isinstance(result, Split):
        return result
    if problem.method in _ROUTES:
        raise InputError("The answer splits into cases, which needs --method elimination or gauss-jordan.")
    return FitCases(normal_equations(problem, True, given), result)


def solve_in_best_system(problem: Problem, exact: bool) -> SolvedFit:
    """For one of several problems without parameters, which need not share a number system."""
    try:
        return _solve(problem, exact, Conditions())
    except Unwieldy:
        return _solve(problem, False, Conditions())


def _weight_parameters(problem: Problem) -> set[str]:
    """The parameters in the weights, which are taken to be positive."""
    assert problem.weights is not None
    used = names_in(problem.weights)
    listed = (problem.data.columns[name] for name in used if name in problem.data.columns)
    return {
        *(set(used) & set(problem.symbols)),
        *(name for column in listed for each in column for name in parameters_of(each)),
    }


def _solve(problem: Problem, exact: bool, conditions: Conditions) -> SolvedFit:
    optimum = minimise(normal_equations(problem, exact, conditions))
    field = optimum.normal.design.field
    if field:
        field.most_terms = None  # the elimination was the test of size; what follows from it is of the same order
    splits = conditions.fixed and problem.method in _ROUTES
    return SolvedFit(optimum, _ROUTES[problem.method](optimum) if problem.method in _ROUTES and not splits else None)
