"""The systems that a student may be solving at this point of their working."""

from __future__ import annotations

from collections.abc import Sequence

from exactreg.algebra.matrices import beside, identity
from exactreg.arithmetic.scalars import Rows, Vector
from exactreg.checking.expressions import Evaluator
from exactreg.checking.linear import Belief, Linear, leading, rank_of
from exactreg.checking.quantities import Quantities
from exactreg.checking.task import BETA
from exactreg.checking.values import Grid, Value, grid_of

_MOST_BELIEFS = 32


def believing(rows: Grid) -> Belief:
    return Belief(rows, any(value.slipped for row in rows for value in row))


def solved_as(values: Sequence[Value]) -> Belief:
    return believing(beside(grid_of(identity(len(values))), tuple(zip(values))))


class Beliefs:
    """`parameters` gives the student's own parameters in terms of the unknowns; `latest` is their last answer."""

    def __init__(self, quantities: Quantities) -> None:
        self.quantities, self.task = quantities, quantities.task
        self.truth = Belief(grid_of(self.task.start))
        self.names = [Linear.name(name) for name in self.task.unknowns]
        self.parameters: dict[str, Linear] = {}
        self.latest: list[Linear] | None = None
        self.shown_echelon = False
        self._own: list[Belief] | None = None

    def restart(self, rows: Grid | None = None) -> None:
        """Go on from this matrix or, with none, from the named quantities as they now stand."""
        self._own = None if rows is None else [believing(rows)]
        self.shown_echelon = bool(self._own and self._own[0].in_echelon_form)

    @property
    def all(self) -> list[Belief]:
        """The likeliest first. The truth is always among them, since returning to it is no mistake."""
        if self._own is None:
            by_inverses = [solved_as([row[0] for row in answer]) for answer in self.quantities.other_answers()]
            self._own = [*by_inverses[::-1], believing(self.quantities.system)]
        return [*self._own, self.truth]

    def solution(self, belief: Belief) -> dict[str, Linear]:
        return dict(zip(self.task.unknowns, belief.solution(self.names), strict=True))

    def coefficients(self) -> list[Linear]:
        """The student's answer so far."""
        return self.latest or next((each for each in self.all if each.consistent), self.truth).solution(self.names)

    def evaluator(self, belief: Belief | None = None) -> Evaluator:
        """With the unknowns as the belief has them or, by default, as the student last gave them."""
        values = self.solution(belief) if belief else dict(zip(self.task.unknowns, self.coefficients(), strict=True))
        own = {name: meaning.substituted(values) for name, meaning in self.parameters.items()}
        return self.quantities.evaluate.with_names({**values, **own, BETA: tuple(zip(values.values()))})

    def adopt(self, belief: Belief, row: tuple[Value, ...], slipped: bool) -> None:
        """The student goes on with this equation in place of one of the system's, though we cannot tell which."""
        others = self.all[:-1]
        # A rounded value may be used together with any mix of earlier rounded ones, and most likely with them all.
        bases = [belief] if slipped else [*others[1:], others[0]]
        adopted = [
            (base, tuple(row if leading(old) == leading(row) else old for old in base.echelon)) for base in bases
        ]
        for base in bases:
            if slipped or not base.in_echelon_form:
                adopted += [(base, (*base.rows[:k], row, *base.rows[k + 1 :])) for k in range(len(base.rows))]
        kept = []
        for base, rows in adopted[: 2 * _MOST_BELIEFS]:
            new = Belief(rows, slipped or base.slipped, base.restricted)
            if any(each is row for each in rows) and len(new.free) <= len(base.free) and new.consistent:
                kept.append(new)
        self._own = (kept + others if slipped else others[:1] + kept + others[1:])[:_MOST_BELIEFS]

    def restrict(self, row: tuple[Value, ...], afresh: bool) -> None:
        """Pick members of the family by one more equation, `afresh` in place of those picked before."""
        others = [each for each in self.all[:-1] if not (afresh and each.restricted)]
        picked = [
            Belief((*each.echelon, row), each.slipped, True)
            for each in others
            if each.restricted == others[0].restricted
        ]
        self._own, self.latest = picked + others, None

    def missing_directions(self, given: Sequence[Vector]) -> Rows:
        """Directions of the true family that complete the given ones."""
        values, spanned = self.truth.solution(self.names), tuple(given)
        for index in self.truth.free:
            direction = tuple(value[self.task.unknowns[index]].shadow for value in values)
            if rank_of((*spanned, direction)) > rank_of(spanned):
                spanned += (direction,)
        return spanned[len(given) :]
