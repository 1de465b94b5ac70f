"""Judging a whole answer. Families are compared as sets, under any parameter names and any base point."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from flint import arb, fmpq

from exactreg.checking.beliefs import Beliefs, solved_as
from exactreg.checking.chains import Entry, entries_of, entry_mistake, judge_chain, judge_entry, typed_matrix
from exactreg.checking.findings import Findings, Mistake
from exactreg.checking.linear import CONSTANT, Belief, Linear, rank_of
from exactreg.checking.task import DESIGN
from exactreg.checking.values import Outcome, Value, outcome_of, same
from exactreg.maths.tree import Matrix, Node, children, names_in


@dataclass(slots=True)
class _Reading:
    """A typed answer, judged against one belief."""

    belief: Belief
    values: list[Linear]
    mistakes: list[Mistake]
    outcomes: set[Outcome]


def remark_on_rounding(
    findings: Findings, outcomes: set[Outcome], line: int, answers: Sequence[tuple[Entry, Linear]] = ()
) -> None:
    if "chopped" in outcomes:
        findings.remark("chopped", line)
    for entry, value in answers:
        typed, exact = entry.part(CONSTANT), value[CONSTANT].shadow
        if entry.value.names or typed.literal is None or same(typed.point, exact):
            continue
        if outcome_of(typed, Value(exact)) == "wrong":
            findings.remark("spoilt", entry.line, (typed.point, exact))
        elif isinstance(typed.literal, fmpq) and isinstance(exact, arb) and abs(exact - typed.point) > 0.005:
            findings.remark("coarse", entry.line)


def _as_claimed(value: Linear) -> Linear:
    """A free entry of a family: a short decimal in it was chosen, and only a long one may be rounded."""
    return Linear(
        {
            name: part if part.range and 50 * (part.range[1] - part.range[0]) < 1 else Value(part.shadow)
            for name, part in value.parts.items()
        }
    )


class Answers:
    def __init__(self, beliefs: Beliefs, findings: Findings) -> None:
        self.beliefs, self.findings, self.width = beliefs, findings, beliefs.task.width
        self.parameters: set[str] = set()

    def chain(self, sides: Sequence[Node], lines: Sequence[int]) -> None:
        """β = … = …, without the β."""
        evaluate, findings = self.beliefs.quantities.evaluate, self.findings

        def entries(index: int) -> list[Entry]:
            return [entry for row in entries_of(sides[index], lines[index], evaluate, (self.width, 1)) for entry in row]

        if len(sides) == 1 and DESIGN in names_in(sides[0]):  # β = (XᵀX)⁻¹Xᵀy says how, but gives no answer
            if mistakes := self._best(entries(0), "answer").mistakes:
                findings.record("answer", mistakes[:1])
            return
        matrix = typed_matrix(sides[0])
        values = self.vector(entries(0), "answer", matrix and Matrix(tuple(zip(children(matrix)))))
        if any(value.names for value in values):
            for index in range(1, len(sides)):
                self.vector(entries(index), "answer")
        elif sides[1:]:
            judged = judge_chain("answer", sides[1:], lines[1:], tuple(zip(values)), evaluate)
            findings.record("answer", judged.mistakes, judged.carried)
            remark_on_rounding(findings, judged.outcomes, lines[-1])
            self.beliefs.latest = [row[0] for row in judged.cells]

    def vector(self, entries: Sequence[Entry], stage: str, matrix: Matrix | None = None) -> list[Linear]:
        best, truth = self._best(entries, stage), self.beliefs.truth
        mistakes = [replace(each, matrix=matrix) for each in (best.mistakes[:1] if best.belief.free else best.mistakes)]
        carried = best.belief.slipped and (not truth.consistent or bool(self._read(entries, truth, stage).mistakes))
        self.findings.record(stage, mistakes, carried)
        if not mistakes:
            remark_on_rounding(
                self.findings, best.outcomes, entries[0].line, list(zip(entries, best.values, strict=True))
            )
        self._note_coverage(entries, best, stage)
        self.beliefs.latest = best.values
        return best.values

    def _best(self, entries: Sequence[Entry], stage: str) -> _Reading:
        beliefs, latest = [each for each in self.beliefs.all if each.consistent], self.beliefs.latest
        if latest and stage == "function" and not any(each.names for each in latest):
            beliefs.insert(0, solved_as([each[CONSTANT] for each in latest]))
        if not beliefs:
            mistake = Mistake("conclusion", stage, entries[0].line, detail="none")
            return _Reading(self.beliefs.truth, self.beliefs.coefficients(), [mistake], set())
        readings = []
        for belief in beliefs:
            readings.append(self._read(entries, belief, stage))
            if not readings[-1].mistakes:
                break
        return min(readings, key=lambda reading: len(reading.mistakes))

    def _read(self, entries: Sequence[Entry], belief: Belief, stage: str) -> _Reading:
        """From the last entry up, as in back-substitution, so that a slip in one carries into those above."""
        if len(entries) != self.width:
            mistake = Mistake("shape", stage, entries[0].line, detail=((len(entries), 1), (self.width, 1)))
            return _Reading(belief, self.beliefs.coefficients(), [mistake], set())
        fixed = not any(entry.value.names for entry in entries)
        free = [entry.value if fixed else _as_claimed(entry.value) for entry in entries]
        straight = belief.solution(free)
        reading = _Reading(belief, list(straight), [], set())
        known: dict[int, Linear] = {}
        for index in reversed(range(self.width)):
            entry, expected = entries[index], straight[index]
            outcome, value = judge_entry(entry, expected)
            if outcome == "wrong" and index in belief.by_pivot and (reading.mistakes or self.beliefs.shown_echelon):
                followed = judge_entry(entry, belief.unknown(index, known))
                outcome, value = followed if followed[0] != "wrong" else (outcome, value)
            if outcome == "wrong" and stage == "function":
                reading.mistakes.insert(
                    0, replace(entry_mistake(stage, entry, expected, (None, None)), kind="coefficient", detail=index)
                )
            elif outcome == "wrong":
                reading.mistakes.insert(0, entry_mistake(stage, entry, expected, (index + 1, 1)))
            reading.outcomes.add(outcome)
            reading.values[index] = value
            known[index] = value if index in belief.by_pivot else free[index]
        return reading

    def _note_coverage(self, entries: Sequence[Entry], reading: _Reading, stage: str) -> None:
        names = list(dict.fromkeys(name for entry in entries for name in entry.value.names))
        self.parameters |= set(names)
        directions = tuple(tuple(value[name].shadow for value in reading.values) for name in names)
        wanted = len((reading.belief if reading.belief.slipped else self.beliefs.truth).free)
        whole = bool(reading.mistakes) or rank_of(directions) >= wanted
        if whole or not self.findings.complete:
            self.findings.complete = whole
            self.findings.missing = () if whole else self.beliefs.missing_directions(directions)
        if stage == "function" and "answer" not in self.findings.stages:
            self.findings.note("answer", self.findings.stages[stage])
