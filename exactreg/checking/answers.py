"""Judging equations, back-substitution and answers against the systems that the student may be solving."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from exactreg.algebra.matrices import beside, identity
from exactreg.arithmetic.scalars import Scalar
from exactreg.checking.chains import Entry, Judged, entry_mistake, judge_chain, judge_entry
from exactreg.checking.expressions import Evaluator
from exactreg.checking.findings import Findings, Mistake
from exactreg.checking.linear import CONSTANT, Belief, Linear, leading, rank_of
from exactreg.checking.quantities import Quantities
from exactreg.checking.values import Grid, Outcome, Value, grid_of, hull, is_nil, outcome_of
from exactreg.maths.tree import Matrix, Name, Node, ungrouped
from exactreg.reading.working import Claim, Conclusion

_MOST_BELIEFS = 24


@dataclass(slots=True)
class _Reading:
    """A typed answer, judged against one belief."""

    belief: Belief
    values: list[Linear]
    mistakes: list[Mistake]
    outcomes: set[Outcome]


class Answers:
    def __init__(self, quantities: Quantities, findings: Findings) -> None:
        self.quantities, self.findings, self.task = quantities, findings, quantities.task
        self.truth = Belief(grid_of(self.task.start))
        self.names = [Linear.name(name) for name in self.task.unknowns]
        self.parameters: dict[str, Linear] = {}
        self.latest: list[Linear] | None = None
        self._beliefs: list[Belief] | None = None
        self._solved: dict[str, Linear] = {}
        self._shown_echelon = False

    def restart(self, rows: Grid | None = None) -> None:
        """Go on from this matrix or, with none, from the named quantities as they now stand."""
        self._beliefs = None if rows is None else [self._believing(rows)]
        self._shown_echelon = bool(self._beliefs and self._beliefs[0].in_echelon_form)

    def _believing(self, rows: Grid) -> Belief:
        return Belief(rows, any(value.slipped for row in rows for value in row))

    @property
    def beliefs(self) -> list[Belief]:
        """The likeliest first. The truth is always among them, since returning to it is no mistake."""
        if self._beliefs is None:
            solved = [beside(grid_of(identity(self.task.width)), answer) for answer in self.quantities.other_answers()]
            self._beliefs = [self._believing(rows) for rows in (*solved[::-1], self.quantities.system)]
        return [*self._beliefs, self.truth]

    def coefficients(self) -> list[Linear]:
        """The student's answer so far."""
        return self.latest or next((each for each in self.beliefs if each.consistent), self.truth).solution(self.names)

    def _evaluator(self, belief: Belief) -> Evaluator:
        values = dict(zip(self.task.unknowns, belief.solution(self.names), strict=True))
        column = tuple((value,) for value in values.values())
        own = {name: meaning.substituted(values) for name, meaning in self.parameters.items()}
        return self.quantities.evaluate.with_names({**values, **own, "beta": column})

    def equation(self, claim: Claim) -> None:
        """A scalar chain in the unknowns, such as 8β₁ = −2 or β₀ = 10/3 − 3β₁ = 49/12."""
        first, unknowns = ungrouped(claim.sides[0]), self.task.unknowns
        plain = self.quantities.evaluate.with_names(self.parameters)
        last = plain.scalar(claim.sides[-1])
        relation = plain.scalar(first) - last
        solved = isinstance(first, Name) and first.text in unknowns
        stage = "answer" if solved else "elimination" if relation.names else "substitution"
        if self._defines_parameter(relation):
            self._note_solved(first, last)
            return self.findings.record("answer", [])

        def attempt(belief: Belief) -> Judged:
            evaluate = self._evaluator(belief)
            judged = judge_chain(stage, claim.sides[1:], claim.lines[1:], ((evaluate.scalar(first),),), evaluate)
            if not belief.consistent and len(claim.sides) == 2:  # a contradiction implies any right-hand side
                judged.mistakes = [
                    each for each in judged.mistakes if len({*(each.found or ()), *(each.expected or ())} - {CONSTANT})
                ]
            return judged

        belief, judged = self._best(attempt)
        if judged.mistakes and solved and not last.names and self._choose_member(first, relation):
            return self._note_solved(first, last)
        if not belief.consistent and not relation.names and not is_nil(relation[CONSTANT].shadow):
            self.findings.complete, stage = True, "answer"
        self.findings.record(stage, judged.mistakes, belief.slipped and bool(attempt(self.truth).mistakes))
        if solved and (len(claim.sides) > 2 or self._shown_echelon):
            self.findings.note(
                "substitution",
                "wrong" if judged.mistakes else self.findings.stages[stage] if belief.slipped else "right",
            )
        self._remark_on_rounding(judged.outcomes, claim.line)
        if judged.outcomes - {"exact"} and relation.names:
            self._adopt(belief, relation, bool(judged.mistakes))
        if solved:
            self._note_solved(first, last)
            if not judged.mistakes and not last.names:
                self._remark_if_spoilt([Entry(last, claim.sides[-1], claim.lines[-1])], [judged.cells[0][0]])
        return None

    def _best(self, attempt: Callable[[Belief], Judged]) -> tuple[Belief, Judged]:
        tried = []
        for belief in self.beliefs:
            tried.append((belief, attempt(belief)))
            if not tried[-1][1].mistakes:
                break
        return min(tried, key=lambda pair: len(pair[1].mistakes))

    def _defines_parameter(self, relation: Linear) -> bool:
        """β₃ = s introduces s, if β₃ does vary."""
        new = [name for name in relation.names if name not in self.task.unknowns]
        if len(new) != 1:
            return False
        rest = Linear({name: Value(value.shadow) for name, value in relation.parts.items() if name != new[0]})
        values = dict(zip(self.task.unknowns, self.beliefs[0].solution(self.names), strict=True))
        if not rest.substituted(values).names:
            return False
        self.parameters[new[0]] = -rest / Value(relation[new[0]].shadow)
        return True

    def _row_of(self, relation: Linear) -> tuple[Value, ...]:
        return (*(Value(relation[name].shadow) for name in self.task.unknowns), Value(-relation[CONSTANT].shadow))

    def _choose_member(self, name: Node, relation: Linear) -> bool:
        """β₃ = 0 picks one member of a family."""
        assert isinstance(name, Name)
        belief = self.beliefs[0]
        if not belief.consistent or not belief.solution(self.names)[self.task.unknowns.index(name.text)].names:
            return False
        row = (*self._row_of(relation)[:-1], -relation[CONSTANT])
        self._beliefs = [Belief((*each.echelon, row), each.slipped, True) for each in self.beliefs[:-1]]
        self.findings.record("answer", [])
        return True

    def _adopt(self, belief: Belief, relation: Linear, slipped: bool) -> None:
        """The student goes on with this equation in place of one of the system's, though we cannot tell which."""
        row = self._row_of(relation)
        start = leading(row)
        bases = [tuple(row if leading(old) == start else old for old in belief.echelon)]
        if not belief.in_echelon_form or slipped:
            bases += [(*belief.rows[:k], row, *belief.rows[k + 1 :]) for k in range(len(belief.rows))]
        adopted = [
            Belief(rows, slipped or belief.slipped, belief.restricted)
            for rows in bases
            if any(each is row for each in rows)
        ]
        adopted = [each for each in adopted if len(each.free) <= len(belief.free) and each.consistent]
        others = self.beliefs[:-1]
        self._beliefs = (adopted + others if slipped else others[:1] + adopted + others[1:])[:_MOST_BELIEFS]

    def _note_solved(self, name: Node, value: Linear) -> None:
        if not isinstance(name, Name) or name.text not in self.task.unknowns:
            return
        self._solved[name.text] = value
        belief = self.beliefs[0]
        varying = {
            unknown for unknown, each in zip(self.task.unknowns, belief.solution(self.names), strict=True) if each.names
        }
        finished = {unknown for unknown, each in self._solved.items() if set(each.names) <= varying}
        if len(finished) == len(self.names) and not varying:
            self.latest = [
                Linear.of(_between(self._solved[unknown][CONSTANT].shadow, exact[CONSTANT]))
                for unknown, exact in zip(self.task.unknowns, belief.solution(self.names), strict=True)
            ]
        if len(self.names) - len(finished) <= len(belief.free) and set(self.task.unknowns) - finished <= varying:
            self.findings.complete = not belief.restricted
            self.findings.missing = self._missing_directions([]) if belief.restricted else ()

    def vector(self, entries: Sequence[Entry], stage: str, matrix: Matrix | None = None) -> list[Linear]:
        """A whole answer, under any names for its parameters."""
        line = entries[0].line
        if len(entries) != len(self.names):
            self.findings.record(
                stage, [Mistake("shape", stage, line, detail=((len(entries), 1), (len(self.names), 1)))]
            )
            return self.coefficients()
        beliefs = [each for each in self.beliefs if each.consistent]
        if self.latest and stage == "function" and not any(each.names for each in self.latest):
            rows = beside(grid_of(identity(len(self.names))), tuple((each[CONSTANT],) for each in self.latest))
            beliefs.insert(0, self._believing(rows))
        if not beliefs:
            self.findings.record(stage, [Mistake("conclusion", stage, line, detail="none")])
            self.findings.complete = True
            return [entry.value for entry in entries]
        readings = []
        for belief in beliefs:
            readings.append(self._read(entries, belief, stage))
            if not readings[-1].mistakes:
                break
        best = min(readings, key=lambda reading: len(reading.mistakes))
        mistakes = [replace(each, matrix=matrix) for each in (best.mistakes[:1] if best.belief.free else best.mistakes)]
        carried = best.belief.slipped and (
            not self.truth.consistent or bool(self._read(entries, self.truth, stage).mistakes)
        )
        self.findings.record(stage, mistakes, carried)
        self._remark_on_rounding(best.outcomes, line)
        if not mistakes:
            self._remark_if_spoilt(entries, best.values)
        self._note_coverage(entries, best, stage)
        self.latest = best.values
        return best.values

    def _read(self, entries: Sequence[Entry], belief: Belief, stage: str) -> _Reading:
        """From the last entry up, as in back-substitution, so that a slip in one carries into those above."""
        fixed = not any(entry.value.names for entry in entries)
        free = [
            entry.value
            if fixed
            else Linear(
                {name: value if _is_fine(value) else Value(value.shadow) for name, value in entry.value.parts.items()}
            )
            for entry in entries
        ]
        straight = belief.solution(free)
        reading = _Reading(belief, list(straight), [], set())
        known: dict[int, Linear] = {}
        for index in reversed(range(len(entries))):
            entry, expected = entries[index], straight[index]
            outcome, value = judge_entry(entry, expected)
            if outcome == "wrong" and (reading.mistakes or self._shown_echelon):
                followed = judge_entry(entry, belief.unknown(index, known))
                outcome, value = followed if followed[0] != "wrong" else (outcome, value)
            if outcome == "wrong":
                place = (index + 1, 1) if stage != "function" else (None, None)
                mistake = entry_mistake(stage, entry, expected, place)
                reading.mistakes.insert(
                    0, mistake if stage != "function" else replace(mistake, kind="coefficient", detail=index)
                )
            reading.outcomes.add(outcome)
            reading.values[index] = value
            known[index] = value if index in belief.by_pivot else free[index]
        return reading

    def _note_coverage(self, entries: Sequence[Entry], reading: _Reading, stage: str) -> None:
        names = list(dict.fromkeys(name for entry in entries for name in entry.value.names))
        directions = [[value[name].shadow for value in reading.values] for name in names]
        wanted = len((reading.belief if reading.belief.slipped else self.truth).free)
        whole = bool(reading.mistakes) or rank_of(tuple(map(tuple, directions))) >= wanted
        if whole or not self.findings.complete:
            self.findings.complete = whole
            self.findings.missing = () if whole else self._missing_directions(directions)
        if stage == "function" and "answer" not in self.findings.stages:
            self.findings.note("answer", self.findings.stages[stage])

    def _missing_directions(self, given: Sequence[Sequence[object]]) -> tuple[tuple[object, ...], ...]:
        values, spanned = self.truth.solution(self.names), [tuple(each) for each in given]
        missing = []
        for index in self.truth.free:
            direction = tuple(value[self.task.unknowns[index]].shadow for value in values)
            if rank_of((*spanned, direction)) > rank_of(tuple(spanned)):
                spanned.append(direction)
                missing.append(direction)
        return tuple(missing)

    def _remark_on_rounding(self, outcomes: set[Outcome], line: int) -> None:
        if "chopped" in outcomes:
            self.findings.remark("chopped", line)

    def _remark_if_spoilt(self, entries: Sequence[Entry], values: Sequence[Linear]) -> None:
        for entry, value in zip(entries, values, strict=True):
            exact = Value(value[CONSTANT].shadow)
            if (
                not entry.value.names
                and entry.part(CONSTANT).literal is not None
                and outcome_of(entry.part(CONSTANT), exact) == "wrong"
            ):
                self.findings.remark("spoilt", entry.line, (entry.value[CONSTANT].shadow, exact.shadow))

    def conclusion(self, conclusion: Conclusion) -> None:
        def holds(belief: Belief) -> bool:
            status = "none" if not belief.consistent else "family" if belief.free else "unique"
            named = [self.task.unknowns.index(name) for name in conclusion.free if name in self.task.unknowns]
            return status == conclusion.status and all(belief.solution(self.names)[index].names for index in named)

        belief = next(filter(holds, self.beliefs), None)
        first = self.beliefs[0]
        actual = "none" if not first.consistent else "family" if first.free else "unique"
        mistakes = (
            []
            if belief
            else [
                Mistake(
                    "conclusion", "answer", conclusion.line, detail="fixed" if actual == conclusion.status else actual
                )
            ]
        )
        if mistakes or conclusion.status == "none":
            self.findings.record("answer", mistakes, not holds(self.truth))
        self.findings.complete |= conclusion.status == "none"


def _is_fine(value: Value) -> bool:
    """Whether a decimal has so many places that it is more likely rounded than chosen."""
    return bool(value.range and 50 * (value.range[1] - value.range[0]) < 1)


def _between(written: Scalar, exact: Value) -> Value:
    return (
        exact
        if is_nil(written - exact.shadow)
        else Value(exact.shadow, exact.true, written, hull([written, exact.shadow]))
    )
