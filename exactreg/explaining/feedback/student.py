"""The feedback on one piece of working, as a document and as a record."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import groupby

from exactreg.arithmetic.scalars import Scalar
from exactreg.checking.findings import Findings
from exactreg.checking.mistakes import MissingStage, Mistake
from exactreg.checking.numbers.polynomials import CONSTANT
from exactreg.checking.remarks import Doubt
from exactreg.document import Block, Line, Paragraph, Section, Styled, display, plain_line
from exactreg.explaining.feedback.listing import marked_lines
from exactreg.explaining.feedback.mistakes import MistakeWriter, place_of
from exactreg.explaining.feedback.own_letters import own_letters
from exactreg.explaining.feedback.quoting import as_written
from exactreg.explaining.feedback.remarks import doubt_line, remark_line
from exactreg.explaining.feedback.stages import stage_table
from exactreg.explaining.numerals import Numerals
from exactreg.explaining.records import Record, Sources
from exactreg.explaining.style import Style
from exactreg.explaining.words import agreeing, counted, joined, numbered
from exactreg.maths.tree import ZERO, Brackets
from exactreg.reading.homework.statements import Statement
from exactreg.structs import Struct, asdict, replace

_LONGEST_QUOTE = 200
_MOST_SHOWN = 40
_TALLEST_MATRIX = 24


class ReportedMistake(Struct, frozen=True):
    """A mistake as users get it. Lines, rows and columns count from 1, and `found` and `expected` are SymPy's text."""

    line: int | None
    row: int | None
    column: int | None
    found: str | None
    expected: str | None
    kind: str
    stage: str
    message: str


class Tutor(Struct, frozen=True, dict=True):
    """With `hint`, nothing but the place of the first mistake is given away.

    `complete` says whether all that a worksheet asks for is shown. Without one, the whole answer is what is asked.
    """

    findings: Findings
    style: Style
    hint: bool = False
    complete: bool | None = None

    @property
    def is_complete(self) -> bool:
        return self.findings.complete if self.complete is None else self.complete

    @property
    def mistakes(self) -> Sequence[Mistake]:
        return self.findings.mistakes[:1] if self.hint else self.findings.mistakes

    @property
    def lines(self) -> dict[int, str]:
        """The status of each line. A hint gives away no mistake but the first, so the lines after it are left out."""
        first = self.mistakes[0].line if self.hint and self.mistakes else None
        return {line: status for line, status in self.findings.lines.items() if first is None or line <= first}

    @cached_property
    def _writer(self) -> MistakeWriter:
        return MistakeWriter(self.style, own_letters(self.findings), self.findings.task)

    @cached_property
    def _statements(self) -> dict[int, Statement]:
        """The statement in which each mistake stands, by the mistake's identity."""
        return {id(each): statement for statement, verdict in self.findings.verdicts for each in verdict.mistakes}

    def _is_hidden(self, mistake: Mistake) -> bool:
        return self.hint and not isinstance(mistake.fault, MissingStage)

    def message(self, mistake: Mistake) -> Line:
        if self._is_hidden(mistake):
            return ("look at this again.",)
        return self._writer.message(mistake, self._statements.get(id(mistake)))

    def _reason(self, doubt: Doubt) -> Line:
        return doubt_line(doubt, self.findings.task)

    @property
    def remarks(self) -> list[Line]:
        shown = () if self.hint and self.findings.mistakes else self.findings.remarks
        return [remark_line(remark, Numerals(self.style, False), self.hint) for remark in shown]

    def verdict(self) -> Paragraph:
        findings, lines = self.findings, self.findings.unchecked
        unchecked = f"{numbered('Line', lines)} could not be checked." if lines else ""
        if findings.mistakes and self.hint:
            return Paragraph(("Here is where to look first.",), "Not right yet.", "wrong")
        if findings.mistakes:
            last = max(mistake.line or 10**9 for mistake in findings.mistakes)
            goes_on = any(line > last and status != "text" for line, status in findings.lines.items())
            rest = "The rest follows correctly from your own numbers." if goes_on else ""
            has_several = len({mistake.line for mistake in findings.mistakes} - {None}) > 1
            basis = "Each correction goes on from what you wrote before it. " if has_several else ""
            count = counted(len(findings.mistakes), "mistake")
            return Paragraph(((basis + (unchecked or rest)).strip(),), f"{count.capitalize()}.", "wrong")
        if lines:
            need = f"A person must look at {agreeing(len(lines), 'it', 'them')}."
            return Paragraph((f"{unchecked} {need}",), "No mistake found, but not all was checked.")
        if self.is_complete:
            return Paragraph(("Every line is right, and the answer is complete.",), "Correct.", "right")
        if findings.complete:
            return Paragraph(
                ("Every line is right, but not every part is answered in full.",), "Right so far.", "right"
            )
        if not findings.missing_directions:
            return Paragraph(
                ("Every line is right, but the whole answer is not stated yet.",), "Right so far.", "right"
            )
        directions = [Brackets(Numerals(self.style, False).row(each)) for each in findings.missing_directions]
        what = () if self.hint else (" You may also add any multiple of ", *joined(directions, "and of"), ".")
        opening = "What you give solves the problem, but there are more solutions."
        return Paragraph((opening, *what), "Right but incomplete.", "right")

    def _mistake_blocks(self, shown: Sequence[Mistake], with_matrices: bool) -> Iterator[Block]:
        for _, run in groupby(shown, lambda mistake: id(mistake.matrix)):
            group = list(run)
            yield from (Paragraph(self.message(each), f"{place_of(each)}:", "wrong") for each in group)
            marks = tuple(dict.fromkeys((each.row - 1, each.column - 1) for each in group if each.row and each.column))
            if with_matrices and marks and (matrix := group[0].matrix) and len(matrix.rows) <= _TALLEST_MATRIX:
                rows = tuple(tuple(map(as_written, row)) for row in matrix.rows)
                yield display(replace(matrix, rows=rows, marks=marks))

    def _doubt_blocks(self, lines: Sequence[int], with_source: bool) -> Iterator[Block]:
        doubts = [doubt for doubt in self.findings.doubts if doubt.line in lines][: 4 * _MOST_SHOWN]
        for message, run in groupby(doubts, self._reason):
            numbers = sorted(doubt.line for doubt in run)
            yield Paragraph(message, f"{numbered('Line', numbers)}, not checked:")
            source = self.findings.source.get(numbers[0], "").strip()
            if with_source and not numbers[1:] and 0 < len(source) <= _LONGEST_QUOTE:
                yield Paragraph(("You wrote: ", Styled(source, "code")))

    def blocks(
        self, required: Sequence[str] = (), with_work: bool = False, with_stages: bool = True
    ) -> Iterator[Block]:
        """`with_work` also sets the student's own work, with each message under its line."""
        yield self.verdict()
        shown = self.mistakes[:_MOST_SHOWN]
        if with_work and not self.hint:

            def notes_on(lines: Sequence[int]) -> Iterator[Block]:
                yield from self._mistake_blocks([each for each in shown if each.line in lines], with_matrices=False)
                yield from self._doubt_blocks(lines, with_source=False)

            yield from self._mistake_blocks([each for each in shown if each.line is None], with_matrices=False)
            yield Section(("Line by line",), tuple(marked_lines(self.findings, shown, notes_on)))
        else:
            yield from self._mistake_blocks(shown, with_matrices=True)
            yield from () if self.hint and shown else self._doubt_blocks(self.findings.unchecked, with_source=True)
        if len(shown) < len(self.mistakes):
            yield Paragraph((f"The other {len(self.mistakes) - len(shown)} mistakes are in the JSON output.",))
        yield from map(Paragraph, self.remarks)
        if with_stages and not self.hint:
            yield stage_table(self.findings, required)

    def reported(self, mistake: Mistake) -> ReportedMistake:
        values, is_hidden = mistake.values, self._is_hidden(mistake)
        found = _source(values.found) if values else None
        if values and isinstance(values.typed, Decimal) and abs(values.typed.adjusted()) < 30:
            found = f"{values.typed:f}"
        return ReportedMistake(
            mistake.line,
            mistake.row,
            mistake.column,
            found,
            _source(values.expected) if values and not is_hidden else None,
            "hint" if is_hidden else mistake.fault.kind,
            mistake.stage,
            f"{place_of(mistake)}: {plain_line(self.message(mistake))}",
        )

    def record(self) -> Record:
        findings, verdict = self.findings, self.verdict()
        reasons = {doubt.line: {"reason": plain_line(self._reason(doubt))} for doubt in findings.doubts}
        return {
            "correct": findings.correct,
            "complete": self.is_complete,
            "mistakes": [asdict(self.reported(each)) for each in self.mistakes],
            "unchecked": findings.unchecked,
            "lines": [{"line": line, "status": status, **reasons.get(line, {})} for line, status in self.lines.items()],
            "stages": dict(findings.stages),
            "remarks": list(map(plain_line, self.remarks)),
            "summary": f"{verdict.lead} {plain_line(verdict.parts)}".strip(),
        }


def _source(parts: Mapping[str, Scalar]) -> str:
    monomials = [each for each in parts if each]
    return Sources(True).affine([parts.get(CONSTANT, ZERO), *(parts[each] for each in monomials)], monomials)
