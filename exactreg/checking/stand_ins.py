"""Checking a line that is given by its sums alone.

The checker works on points, so it gets stand-ins: points that have exactly those sums. Whatever the sums determine is
the same for them as for the real data. Anything else is not, and is never judged.
"""

from __future__ import annotations

from flint import fmpq

from exactreg import limits
from exactreg.algebra.systems import System
from exactreg.arithmetic.evaluating import exact_formula
from exactreg.arithmetic.exact import Exact
from exactreg.checking.claims.figures import is_in_arithmetic
from exactreg.checking.task import Task
from exactreg.checking.verdicts import Verdict
from exactreg.maths.tree import Call, Name, Node, Power, Product, Sum, names_in, walk
from exactreg.reading.homework.statements import Claim, Statement, formulas_in
from exactreg.regression.data import TARGET
from exactreg.regression.problem import Problem
from exactreg.structs import replace


def with_stand_ins(problem: Problem | System) -> Problem | System:
    """All but three points lie at the means. Those three carry the spread of x, and the residuals."""
    if not isinstance(problem, Problem) or not (sums := problem.data.sums):
        return problem
    limits.CHECKED_POINTS.check(sums.n)
    mean_x, mean_y = sums.x / sums.n, sums.y / sums.n
    sxx, sxy = sums.xx - sums.x * mean_x, sums.xy - sums.x * mean_y
    rss = fmpq(6) if sums.yy is None else sums.yy - sums.y * mean_y - sxy**2 / sxx
    step, miss = Call("sqrt", (sxx / 2,)), Call("sqrt", (rss / 6,))
    value = exact_formula(Sum((Name("mean"), Product((Name("steps"), step)), Product((Name("misses"), miss)))))

    def column(mean: fmpq, slope: fmpq, noise: int) -> tuple[Exact, ...]:
        moves = ((-1, 1), (1, 1), (0, -2)) if sums.n > 2 else ((-1, 0), (1, 0))
        moved = [
            value({"mean": mean, "steps": slope * steps, "misses": fmpq(noise * misses)}) for steps, misses in moves
        ]
        return (*moved, *[mean] * (sums.n - len(moved)))

    columns = {"x": column(mean_x, fmpq(1), 0), TARGET: column(mean_y, sxy / sxx, 1)}
    return replace(problem, data=replace(problem.data, columns=columns))


def rests_on_stand_ins(task: Task, statement: Statement, verdict: Verdict) -> bool:
    """Whether a mistake was found in something that only the stand-ins have, such as their residuals."""
    sums = task.fit.data.sums if task.fit else None
    if sums is None or not verdict.mistakes:
        return False
    if isinstance(statement, Claim) and all(is_in_arithmetic(statement, each) for each in verdict.mistakes):
        return False
    lacks_yy = sums.yy is None and any(_is_spread_of_y(task, each) for each in formulas_in(statement)[:1])
    return lacks_yy or any(sums.why_not(mistake.stage) for mistake in verdict.mistakes)


def _is_spread_of_y(task: Task, subject: Node) -> bool:
    """Whether the formula is Σy², Syy or the like."""
    squared = names_in(*(part.base for part in walk(subject) if isinstance(part, Power)))
    letters = {"Y", *task.lettering.targets}
    return any(name.removesuffix("_i") in letters for name in squared) or any(
        name.lower().endswith("yy") for name in names_in(subject)
    )
