"""The verdicts on a whole piece of working, gathered by line and by stage."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, TypeAlias

from exactreg.arithmetic.scalars import Rows
from exactreg.checking.doubting import with_misread_doubted, with_story_as_text
from exactreg.checking.ledger import Ledger
from exactreg.checking.mistakes import UNPLACED, MissingStage, Mistake, WrongCoefficient
from exactreg.checking.remarks import DigitsSpoilt, Doubt, Noticed, Remark
from exactreg.checking.task import Task
from exactreg.checking.verdicts import TEXT, Verdict
from exactreg.maths.tree import names_in
from exactreg.quantities.catalogue import stages
from exactreg.reading.homework.statements import Claim, Statement, formulas_in
from exactreg.structs import Struct, field, replace

StageVerdict: TypeAlias = Literal["missing", "partial", "right", "carried", "wrong"]
LineStatus: TypeAlias = Literal["text", "right", "carried", "unchecked", "wrong"]
_STAGES_BY_GRAVITY: tuple[StageVerdict, ...] = ("missing", "right", "carried", "wrong")
_LINES_BY_GRAVITY: tuple[LineStatus, ...] = ("text", "right", "carried", "unchecked", "wrong")


class Findings(Struct, frozen=True):
    """`task` is the problem as the student set it up, and `ledger` all that they had stated by the end.

    `lines` has the status of each line that says something, and `source` its text. `complete` says that the whole
    answer is stated.
    """

    task: Task
    ledger: Ledger
    verdicts: tuple[tuple[Statement, Verdict], ...]
    lines: Mapping[int, LineStatus]
    stages: Mapping[str, StageVerdict]
    mistakes: tuple[Mistake, ...]
    remarks: tuple[Remark, ...]
    doubts: tuple[Doubt, ...]
    source: Mapping[int, str] = field(default_factory=dict)

    @property
    def complete(self) -> bool:
        """The line through the logarithms is only half of a curve's answer."""
        return self.ledger.answer.complete and (not self.task.curve or "curve" in self.ledger.shown)

    @property
    def correct(self) -> bool | None:
        """None if no mistake was found, but some line is unchecked."""
        return False if self.mistakes else None if self.unchecked else True

    @property
    def missing_directions(self) -> Rows:
        """The directions of the family that a right answer leaves out."""
        return self.ledger.answer.missing

    @property
    def checked(self) -> bool:
        """Whether any work was judged."""
        return any(verdict.checked for _, verdict in self.verdicts)

    @property
    def unchecked(self) -> list[int]:
        return [line for line, status in self.lines.items() if status == "unchecked"]

    @property
    def trouble(self) -> int:
        """How badly this reading of the working fits it."""
        return len(self.mistakes) + len(self.unchecked)

    def requiring(self, required: Iterable[str]) -> Findings:
        """With a mistake for each of these stages that is not shown whole."""
        lacking = (stage for stage in required if self.stages[stage] in ("missing", "partial"))
        missing = (Mistake(MissingStage(self.stages[stage] == "partial"), stage, None) for stage in lacking)
        return replace(self, mistakes=(*self.mistakes, *missing))


def gathered(ledger: Ledger, verdicts: Sequence[tuple[Statement, Verdict]]) -> Findings:
    known = [(statement, _settled(ledger, verdicts, index)) for index, (statement, _) in enumerate(verdicts)]
    known = with_story_as_text(ledger, _with_repeats_carried(known))
    settled = tuple(zip((statement for statement, _ in known), with_misread_doubted(ledger, known), strict=True))
    whole = sum((verdict for _, verdict in settled), TEXT)
    lines: dict[int, LineStatus] = {}
    for statement, verdict in settled:
        usual: LineStatus = (
            "text" if not verdict.checked else "carried" if verdict.carried and whole.mistakes else "right"
        )
        marks: list[tuple[int | None, LineStatus]] = [(line, usual) for line in statement.lines]
        marks += [(doubt.line, "unchecked") for doubt in verdict.doubts]
        marks += [(mistake.line, "wrong") for mistake in verdict.mistakes]
        for line, status in marks:
            if line is not None:
                lines[line] = max(lines[line], status, key=_LINES_BY_GRAVITY.index) if line in lines else status
    return Findings(
        ledger.task,
        ledger,
        settled,
        dict(sorted(lines.items())),
        _stages(ledger, whole),
        tuple(sorted(whole.mistakes, key=lambda mistake: mistake.line or 0)),
        _without_repeats(whole.remarks),
        tuple({doubt.line: doubt for doubt in whole.doubts[::-1] if lines[doubt.line] == "unchecked"}.values())[::-1],
    )


def _settled(ledger: Ledger, verdicts: Sequence[tuple[Statement, Verdict]], index: int) -> Verdict:
    """The verdict on a statement, now that the rest of the working is known."""
    verdict = verdicts[index][1]
    if verdict.unless_answered:
        goes_on = any(
            stage in ("normal", "gram", "answer") for _, later in verdicts[index + 1 :] for stage, _ in later.shown
        )
        goes_on |= any(stage in ("normal", "gram") for _, earlier in verdicts[:index] for stage, _ in earlier.shown)
        is_answered = goes_on and (ledger.answer.latest is not None or ledger.elimination.kind == "system")
        is_answered |= any(later.doubts for _, later in verdicts[index + 1 :])  # those lines may hold the answer
        verdict = replace(verdict, mistakes=(*(() if is_answered else verdict.unless_answered), *verdict.mistakes))
    if verdict.unless_complete and not ledger.answer.complete:
        verdict = replace(verdict, mistakes=(*verdict.unless_complete, *verdict.mistakes))
    if verdict.defines:
        used = {
            name
            for later, its in verdicts[index + 1 :]
            if its.checked
            for name in names_in(*formulas_in(later))
            if name not in its.unconfirmed
        }
        unused = tuple(doubt for doubt in verdict.defines if doubt.name not in used)
        verdict = replace(verdict, checked=verdict.checked or not unused, doubts=verdict.doubts + unused)
    return verdict


def _with_repeats_carried(verdicts: Sequence[tuple[Statement, Verdict]]) -> list[tuple[Statement, Verdict]]:
    """A wrong y = 3 that is written again, as in a summary, is the same slip. So is a wrong term of an equation."""
    found = list(verdicts)
    faulted: list[object] = []
    for position, (statement, verdict) in enumerate(verdicts):
        if verdict.mistakes and isinstance(statement, Claim):
            first, *others = verdict.mistakes
            values = first.values if isinstance(first.fault, WrongCoefficient) and not others else None
            slip = (first.fault, values.found, values.expected) if values else formulas_in(statement)
            if slip in faulted:
                shown = tuple((stage, True) for stage, _ in verdict.shown)
                found[position] = statement, replace(verdict, mistakes=(), carried=True, shown=shown)
            faulted.append(slip)
    return found


def _stages(ledger: Ledger, whole: Verdict) -> dict[str, StageVerdict]:
    found: dict[str, StageVerdict] = dict.fromkeys(stages(), "missing")
    shown: list[tuple[str, StageVerdict]] = [(mistake.stage, "wrong") for mistake in whole.mistakes]
    shown += [(stage, "carried" if carried and whole.mistakes else "right") for stage, carried in whole.shown]
    for stage, verdict in set(shown):
        if stage != UNPLACED and stage in found:
            found[stage] = max(found[stage], verdict, key=_STAGES_BY_GRAVITY.index)
    if found["answer"] != "wrong" and not ledger.answer.complete and not ledger.answer.missing:
        found["answer"] = "missing"  # some of the unknowns are not the answer
    return found


def _without_repeats(remarks: Iterable[Remark]) -> tuple[Remark, ...]:
    """A habit is mentioned once, however often it shows."""
    found: dict[object, Remark] = {}
    for remark in remarks:
        match remark:
            case Noticed(habit):
                found.setdefault(habit, remark)
            case DigitsSpoilt():
                found.setdefault(DigitsSpoilt, remark)
            case _:
                found.setdefault(id(remark), remark)
    return tuple(sorted(found.values(), key=lambda remark: remark.line or 0))
