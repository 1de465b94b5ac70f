"""Judging equations in the unknowns, such as 8β₁ = −2 or β₀ = 10/3 − 3β₁ = 49/12."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from flint import fmpq

from exactreg.checking import mistakes
from exactreg.checking.claims.solving.answers import judge_rounding, missing_directions
from exactreg.checking.claims.solving.equation_slips import miscombined, miscopied, miscopied_by_luck, miscopied_point
from exactreg.checking.claims.solving.systems import adopting, preferring, restricted, unrestricted
from exactreg.checking.elimination.inferred import follows_from
from exactreg.checking.elimination.rows import TypedMatrix
from exactreg.checking.ledger import Judgement, Ledger
from exactreg.checking.mistakes import Mistake
from exactreg.checking.names.meanings import Given, Meaning
from exactreg.checking.names.scope import Scope
from exactreg.checking.names.student_values import student_values, with_coefficients
from exactreg.checking.numbers.beliefs import Belief, leading, rank_of
from exactreg.checking.numbers.chains import Chain, Entry, judge_chain, judge_entry
from exactreg.checking.numbers.operands import entries_in, single
from exactreg.checking.numbers.polynomials import CONSTANT, Polynomial
from exactreg.checking.numbers.values import (
    Typed,
    Value,
    ValueRow,
    ValueRows,
    fits,
    hull,
    is_nil,
    near,
    outcome_of,
    same,
    track,
    value_rows,
)
from exactreg.checking.numbers.written import Figures
from exactreg.checking.remarks import CannotCheck, Obstacle
from exactreg.checking.verdicts import RIGHT, TEXT, Verdict, judged, unchecked
from exactreg.maths.tree import ONE, Brackets, Matrix, Name, Node, names_in
from exactreg.reading.homework.statements import Side
from exactreg.structs import replace

_MOST_SUBSETS, _MOST_EARLIER, _MOST_POINTS = 60, 20, 60
_USUAL_PARAMETERS = ("t", "s", "r", "k", "lambda", "mu")


def row_of(ledger: Ledger, relation: Polynomial) -> ValueRow:
    """The equation `relation` = 0 as a row of an augmented matrix."""
    return (*(relation[name] for name in ledger.task.unknowns), -relation[CONSTANT])


def _as_written(row: ValueRow) -> ValueRow:
    return tuple(Value(value.shadow) for value in row)


def is_multiple(row: ValueRow, other: ValueRow) -> bool:
    """Whether the row is the other one, scaled and perhaps rounded."""
    start = leading(other)
    if start is None or is_nil(row[start].shadow):
        return False
    ratios = (Value(ONE), row[start] / other[start])
    return any(
        all(outcome_of(Typed(a), b * ratio) != "wrong" for a, b in zip(row, other, strict=True)) for ratio in ratios
    )


def judge_equation(scope: Scope, sides: Sequence[Side]) -> Judgement:
    ledger, unknowns = scope.ledger, scope.ledger.task.unknowns
    first, last = (scope.symbolic().scalar(side.formula) for side in (sides[0], sides[-1]))
    relation = first - last
    if not relation.is_linear:
        raise CannotCheck(Obstacle.TOO_HARD)
    solved = (
        first.monomials[0]
        if isinstance(sides[0].node, Name) and first.monomials[:1] and first.monomials[0] in unknowns
        else None
    )
    has_member = bool(ledger.answer.chosen) and len(ledger.answer.solved) == len(unknowns)
    if solved and has_member and _has_parameter(ledger, sides[-1]):  # now the whole family is being written
        ledger = unrestricted(ledger)
        scope = scope.but(ledger=ledger)
    is_of_normal_equations = solved and {"gram", "normal"} & ledger.shown  # even if a = 3 − b holds at some point
    is_point = not is_of_normal_equations and _is_a_point(ledger, row_of(ledger, relation))
    if any(name not in unknowns for name in relation.monomials):
        ledger, verdict = _defining_parameter(ledger, relation), judged("answer")
    elif is_point and all(_restates(scope, first, each) for each in sides[1:-1]):
        return replace(ledger, systems=(Belief(value_rows(ledger.task.rows)),)).with_elimination(kind="direct"), RIGHT
    else:
        ledger, verdict = _judged(scope, sides, relation, solved, Entry(last, sides[-1].node, sides[-1].line))
        row = row_of(ledger, relation)
        if verdict.mistakes and not solved and _is_a_point(scope.ledger, (*row[-2::-1], row[-1])):
            raise CannotCheck(Obstacle.MISREAD)  # the equation of a point, with the letters exchanged
        ledger = ledger.with_typed(row)
    is_hopeless = not any(belief.consistent for belief in student_values(ledger).beliefs[:1])
    if not solved or is_hopeless:
        return ledger, verdict
    ledger, late = _with_pick_settled(_noting_solved(ledger, solved, last), sides[0].line)
    return ledger, verdict + late


def _has_parameter(ledger: Ledger, side: Side) -> bool:
    own = (*(ledger.task.problem.unknowns or ()), *ledger.values, *ledger.task.parameters)
    return any(name in _USUAL_PARAMETERS and name not in own for name in names_in(side.formula))


def _with_pick_settled(ledger: Ledger, line: int) -> Judgement:
    """x = 3 seemed to pick a member. If the next lines bring a parameter that x depends on, it may be a slip."""
    solved, known = ledger.answer.solved, student_values(ledger)
    in_use = {each for value in solved.values() for each in value.monomials}
    if not ledger.answer.pick or set(ledger.task.unknowns) - {*solved, *in_use}:
        return ledger, TEXT
    (name, picked_on), ledger = ledger.answer.pick, ledger.with_answer(pick=None)
    whole = next((each for each in known.beliefs if each.consistent and not each.restricted), known.beliefs[0])
    given = [solved.get(each, Polynomial.variable(each)) for each in ledger.task.unknowns]
    expected = whole.solution(given)[ledger.task.unknowns.index(name)]
    if solved[name].monomials or not expected.monomials or line - picked_on > 2 * ledger.task.width:
        return ledger, TEXT
    return ledger, unchecked([picked_on], CannotCheck(Obstacle.UNLIKE_A_SLIP))


def _restates(scope: Scope, value: Polynomial, side: Side) -> bool:
    return judge_entry(Entry(scope.symbolic().scalar(side.formula), side.node, side.line), value)[0] != "wrong"


def _is_a_point(ledger: Ledger, row: ValueRow) -> bool:
    """Whether the equation says that the fit passes through a point, when no fit passes through them all."""
    task, known = ledger.task, student_values(ledger)
    if not task.fit or any(is_multiple(row, each) for each in known.system):
        return False
    is_copy = any(
        all(outcome_of(Typed(a), Value(b * sign)) != "wrong" for a, b in zip(row, own, strict=True))
        for own in task.rows
        for sign in (1, -1)
    )
    return is_copy and not task.truth.exact_fit and not ledger.answer.solved


def _under(scope: Scope, sides: Sequence[Side], stage: str, belief: Belief) -> Chain:
    at = scope.but(coefficients=belief.solution(scope.known.variables))
    return judge_chain(stage, sides[1:], single(at.scalar(sides[0].formula)), at)


def _judged(scope: Scope, sides: Sequence[Side], relation: Polynomial, solved: str | None, value: Entry) -> Judgement:
    ledger, known, row = scope.ledger, scope.known, row_of(scope.ledger, relation)
    is_copy = any(is_multiple(row, each) for each in (*known.system, *known.true_system.rows))
    stage = "answer" if solved else "normal" if is_copy else "elimination" if relation.monomials else "substitution"
    if solved and value.value.monomials and not any(belief.free for belief in known.beliefs):
        stage, solved = "substitution", None
    if is_copy and not solved and not sides[2:] and not known.true_system.consistent:
        return replace(ledger, equations=(*ledger.equations, _as_written(row))), judged(stage)
    tried = []
    for belief in sorted(known.beliefs, key=lambda each: not each.consistent):
        tried.append((belief, _under(scope, sides, stage, belief)))
        if not tried[-1][1].mistakes:
            break
    belief, chain = min(tried, key=lambda pair: len(pair[1].mistakes))
    # An equation in whole numbers that only nearly holds is more likely miscopied than rounded.
    nearly_holds = "rounded" in chain.outcomes and all(value.is_true for each in (row, *belief.rows) for value in each)
    slip = miscopied(ledger, row, sides) if chain.mistakes or not belief.consistent or nearly_holds else None
    holds = not chain.mistakes or not known.beliefs[0].consistent  # anything follows from a contradiction
    # Where the fit passes through every point, the equation of each point holds too.
    points = ledger.task.rows[:_MOST_POINTS] if ledger.task.fit and holds and not solved else ()
    is_given = is_copy or any(is_multiple(row, each) for each in value_rows(points))
    if holds and not (slip or is_given or solved or belief.slipped) and all(value.is_true for value in row):
        slip = miscopied_by_luck(ledger, row, sides)
    if holds and not (slip or is_given or solved) and _proves_nothing(ledger, row):
        slip = miscombined(ledger, row, (sides[0], sides[-1]))
        if not slip:
            raise CannotCheck(Obstacle.NO_STEP)
    if slip and not belief.consistent and _follows_from_a_part(scope, sides, stage, belief):
        slip = None  # adding two equations may give the left side of a third
    is_hopeless = not known.beliefs[0].consistent and (chain.mistakes or not belief.consistent)
    if is_hopeless and not slip:
        return _in_contradiction(scope, sides, relation, stage)
    if chain.mistakes and solved and not value.value.monomials and (member := _picking_member(ledger, solved, row)):
        return member.with_answer(pick=None if ledger.answer.complete else (solved, value.line)), judged("answer")
    is_miscopied = slip is not None
    if chain.mistakes and not slip:
        slip = None if _is_carried(scope, sides) else miscombined(ledger, row, sides)
    if slip:
        chain, stage = replace(chain, mistakes=(slip,)), slip.stage
    elif chain.mistakes and _is_carried(scope, sides):
        chain = replace(chain, mistakes=(), outcomes=frozenset({"wrong"}))
    may_be_carried = not chain.mistakes and (belief.slipped or chain.carried or "wrong" in chain.outcomes)
    carried = may_be_carried and bool(_under(scope.but(figures=Figures()), sides, stage, known.true_system).mistakes)
    verdict = replace(chain.verdict(stage, sides[0].line), carried=carried, shown=((stage, carried),))
    if solved and (sides[2:] or ledger.shown_echelon):
        verdict += judged("substitution", carried=carried or bool(chain.mistakes))
    if ledger.elimination.kind == "direct" and not known.beliefs[0].consistent:
        ledger = replace(ledger, systems=None).with_elimination(kind=None, matrix=None)
    ledger = _going_on_from(ledger, belief, row, chain, is_copy or is_miscopied) if relation.monomials else ledger
    if solved and not chain.mistakes:
        position = ledger.task.unknowns.index(solved)
        entries = [value if k == position else None for k in range(position + 1)]
        ledger, rounding = judge_rounding(ledger, entries, [chain.value[0][0]] * len(entries))
        verdict += rounding
    return ledger, verdict


def _proves_nothing(ledger: Ledger, row: ValueRow) -> bool:
    """Whether the equation holds only because every unknown is 0, and comes from no two earlier ones."""
    truth = student_values(ledger).true_system
    is_trivial = not truth.free and all(is_nil(each[-1].shadow) for each in truth.rows)
    if not is_trivial or sum(not is_nil(value.shadow) for value in row) < 2 or not all(each.is_true for each in row):
        return False
    earlier = (*ledger.equations[-_MOST_EARLIER:], *(ledger.elimination.matrix or ()), *truth.rows)
    pairs = (track(pair, "shadow") for pair in combinations(earlier, 2))
    return not any(rank_of(pair) == rank_of((*pair, *track([row], "shadow"))) for pair in pairs)


def _going_on_from(ledger: Ledger, belief: Belief, row: ValueRow, chain: Chain, is_copy: bool) -> Ledger:
    """The ledger after an equation that the student may now use, rounded or slipped as it is."""
    ledger = ledger.noting(chain.numbers) if not chain.value[0][0].monomials else ledger
    ledger = ledger.noting(_as_written(row)) if chain.outcomes == {"exact"} and not chain.carried else ledger
    follows_belief = not (chain.carried and not belief.slipped)
    if chain.outcomes - {"exact"} or not follows_belief:
        ledger = adopting(ledger, belief, _as_written(row), "wrong" in chain.outcomes or not follows_belief)
    elif belief.slipped:
        ledger = preferring(ledger, belief)
    size = sum(not is_nil(value.shadow) for value in row[:-1])
    sizes = ledger.elimination.derived | ({size} if not is_copy else set())
    return replace(ledger, equations=(*ledger.equations, _as_written(row))).with_elimination(derived=sizes)


def _is_carried(scope: Scope, sides: Sequence[Side]) -> bool:
    """Whether the equation would hold, had the wrong figures in it been right when they were first written."""
    truth = scope.known.true_system
    if not scope.figures.slipped or not truth.consistent:
        return False
    at = scope.but(coefficients=truth.solution(scope.known.variables), without_slips=True)
    first, *rest = (at.scalar(side.formula) for side in sides)
    return all(
        outcome_of(Typed(each[name]), first[name]) != "wrong" for each in rest for name in {*each.parts, *first.parts}
    )


def _consistent_parts(rows: ValueRows, width: int) -> Iterator[Belief]:
    for size in dict.fromkeys((len(rows) - 1, min(width, len(rows) - 1), 2, 1)):
        parts = map(Belief, islice(combinations(rows, size), _MOST_SUBSETS if size > 0 else 0))
        yield from (part for part in parts if part.consistent)


def _follows_from_a_part(scope: Scope, sides: Sequence[Side], stage: str, belief: Belief) -> bool:
    parts = _consistent_parts(belief.rows, scope.ledger.task.width)
    return any(not _under(scope, sides, stage, part).mistakes for part in parts)


def _in_contradiction(scope: Scope, sides: Sequence[Side], relation: Polynomial, stage: str) -> Judgement:
    """Anything follows from a contradiction, so the equation must follow in a way that one would take by hand."""
    ledger, known = scope.ledger, scope.known
    beliefs = [each for each in known.beliefs if not each.consistent]
    stage = "substitution" if stage == "answer" else stage
    if not relation.monomials and not is_nil(relation[CONSTANT].shadow):
        return _contradicted(ledger, relation[CONSTANT], sides[-1].lines)
    if ledger.task.fit and (slip := miscopied_point(ledger, row_of(ledger, relation), sides)):
        return ledger, judged(None, [slip])
    typed = TypedMatrix(Matrix(()), (tuple(map(Typed, _as_written(row_of(ledger, relation)))),))
    follows = any(_follows_from_a_part(scope, sides, stage, each) for each in beliefs)
    if follows or any(follows_from(each.rows, typed) for each in beliefs):
        sizes = ledger.elimination.derived | {len(relation.monomials)}
        if ledger.task.fit and stage == "substitution" and relation.monomials:  # it fits only some of the points
            mistake = Mistake(mistakes.InconsistentStart(), "answer", sides[0].line)
            return ledger, RIGHT + Verdict(unless_answered=(mistake,))
        return (ledger, RIGHT) if ledger.task.fit else (ledger.with_elimination(derived=sizes), judged(stage))
    if known.true_system.consistent and ledger.elimination.kind == "direct":  # the student has gone on to least squares
        onward = replace(ledger, systems=None).with_elimination(kind=None, matrix=None)
        return judge_equation(scope.but(ledger=onward), sides)
    return ledger, judged(stage, [Mistake(mistakes.NotImplied(), stage, sides[0].line)])


def _contradicted(ledger: Ledger, gap: Value | None, lines: Sequence[int]) -> Judgement:
    """An equation such as 0 = 1, which shows that there is no solution. Its sides differ by the `gap`."""
    if ledger.task.fit and ledger.elimination.kind == "direct":
        return ledger, RIGHT
    verdict = judged("answer", carried=student_values(ledger).true_system.consistent)
    if gap is not None and _is_another_gap(ledger, gap):
        verdict += unchecked(lines, CannotCheck(Obstacle.NO_STEP))
    return ledger.with_answer(complete=True), verdict


def _is_another_gap(ledger: Ledger, gap: Value) -> bool:
    """Whether a contradiction has been written already, and this one is no plain multiple of it: 0 = 6 after 0 = 4."""
    rows = (*(ledger.elimination.matrix or ()), *ledger.typed_equations)
    earlier = [row[-1].shadow for row in rows if leading(row) == ledger.task.width]
    if gap.range or not earlier or not all(isinstance(each, fmpq) for each in (gap.shadow, *earlier)):
        return False
    ratios = (abs(near(gap.shadow / each)) for each in earlier)
    return abs(near(gap.shadow)) != 1 and not any(1 in (ratio.p, ratio.q) for ratio in ratios)


def judge_contradiction(ledger: Ledger, gap: Value | None = None, lines: Sequence[int] = ()) -> Judgement | None:
    """Two numbers that differ by the `gap`, set equal: right if the student's system has no solution."""
    is_hopeless = any(not each.consistent for each in student_values(ledger).beliefs)
    return _contradicted(ledger, gap, lines) if is_hopeless else None


def _defining_parameter(ledger: Ledger, relation: Polynomial) -> Ledger:
    """β₃ = s introduces s, if β₃ does vary."""
    known = student_values(ledger)
    new = [name for name in relation.monomials if name not in ledger.task.unknowns]
    rest = Polynomial({name: Value(value.shadow) for name, value in relation.parts.items() if name != new[0]})
    whole = next(each for each in known.beliefs if not each.restricted)
    if new[1:] or not whole.consistent or not rest.substituted(known.solution(whole)).monomials:
        raise CannotCheck(Obstacle.UNKNOWN_NAME, new[0])
    return ledger.with_answer(parameters={**ledger.answer.parameters, new[0]: -rest / Value(relation[new[0]].shadow)})


def _picking_member(ledger: Ledger, name: str, row: ValueRow) -> Ledger | None:
    """β₃ = 0 picks a member of a family, and a later β₃ = 1 picks another."""
    known, chosen = student_values(ledger), ledger.answer.chosen
    afresh, answer = name in chosen, ledger.answer
    in_use = {each for value in answer.solved.values() for each in value.monomials}
    if in_use and not answer.complete and name not in in_use:  # a family is half written, and this is a part of it
        return None
    if name in answer.free_names and not known.solution(known.beliefs[0])[name].monomials:  # a slip was left behind
        known = student_values(ledger := replace(ledger, systems=(known.true_system,)))
    if not afresh and not known.solution(known.beliefs[0])[name].monomials:
        return None
    picked = restricted(ledger, (*_as_written(row[:-1]), row[-1]), afresh)
    return picked.with_answer(chosen=frozenset({name}) if afresh else chosen | {name}, latest=None)


def _noting_solved(ledger: Ledger, name: str, value: Polynomial) -> Ledger:
    """The ledger, knowing one more unknown, and whether that completes the answer."""
    known, solved = student_values(ledger), {**ledger.answer.solved, name: value}
    belief = known.beliefs[0]
    exact = known.solution(belief)
    varying = {unknown for unknown, each in exact.items() if each.monomials}
    unfinished = set(exact) - {unknown for unknown, each in solved.items() if set(each.monomials) <= varying}
    ledger = ledger.with_answer(solved=solved)
    if not unfinished and not varying:
        truth = known.solution(known.true_system) if known.true_system.consistent else exact
        values = (_between(solved[each][CONSTANT], exact[each][CONSTANT], truth[each][CONSTANT]) for each in exact)
        ledger = with_coefficients(ledger, list(map(Polynomial.of, values)))
    parameters = {unknown for unknown, each in solved.items() if list(each.monomials) == [unknown]}  # as after z = s
    if len(unfinished | parameters) <= len(belief.free) and unfinished <= varying and not ledger.answer.complete:
        missing = missing_directions(ledger, []) if belief.restricted else ()
        return ledger.with_answer(complete=not belief.restricted, missing=missing)
    return ledger


def _between(typed: Value, exact: Value, truth: Value) -> Value:
    """A coefficient as later lines may use it: as it was typed, as it is exactly, or anywhere between."""
    if same(typed.shadow, exact.shadow):
        return Value(exact.shadow, truth.shadow)
    if not same(exact.shadow, truth.shadow) and fits(
        Typed(typed), truth.shadow
    ):  # it was found without the slip in another
        exact = truth
    elif not same(exact.shadow, truth.shadow) and outcome_of(Typed(typed), exact) == "wrong":  # or by another route
        return Value(typed.shadow, truth.shadow, typed.shadow, typed.range)
    return Value(exact.shadow, truth.shadow, typed.shadow, hull([typed.shadow, exact.shadow]))


def judge_rows(scope: Scope, sides: Sequence[Side]) -> Judgement:
    """An equation between vectors, such as [3 4; 4 10][m; b] = (9, 19), as one equation for each row."""
    ledger, verdict = scope.ledger, Verdict()
    columns = [entries_in(scope.symbolic()(side.formula)) for side in sides]
    if len({len(column) for column in columns}) > 1:
        raise CannotCheck(Obstacle.SIZES)
    is_solved = all(each.is_variable for each in columns[0])  # as (x₁, x₃) = (1 − x₂, 2) is
    for index, entries in enumerate(zip(*columns, strict=True)):
        names = [f"row {index} of side {k}" for k in range(len(sides))]
        lines = [side.lines[index if len(side.lines) == len(columns[0]) else 0] for side in sides]
        at = scope.but(
            ledger=ledger,
            figures=ledger.figures,
            chosen={name: Meaning(Given(single(entry)), True) for name, entry in zip(names, entries, strict=True)},
        )
        nodes: list[Node] = [Brackets((Name(name),)) for name in names]
        if is_solved:
            nodes[0] = Name(names[0])
        ledger, own = judge_equation(at, [Side(node, (line,)) for node, line in zip(nodes, lines, strict=True)])
        verdict += replace(own, mistakes=tuple(_in_row(each, index + 1, names) for each in own.mistakes))
    return ledger, verdict


def _in_row(mistake: Mistake, row: int, stand_ins: Sequence[str]) -> Mistake:
    """With its place, and without the names that stood in for the entries, which feedback must not quote."""
    values = mistake.values
    if values and values.typed is not None and not set(stand_ins).isdisjoint(names_in(values.typed)):
        values = replace(values, typed=None)
    return mistake if mistake.row else replace(mistake, row=row, column=1, values=values)
