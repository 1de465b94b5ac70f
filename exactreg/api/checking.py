"""`check`: marking typed working, for one student or a class."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack, overload

from exactreg.api.files import SUFFIX_OF, make_folder, unique_names, write_output
from exactreg.api.output import Output
from exactreg.api.solutions import Fit, Solution
from exactreg.arithmetic.precision import CAP_BITS, precision
from exactreg.checking.findings import STAGES
from exactreg.checking.marking import NothingToCheck, mark
from exactreg.checking.task import BETA, DESIGN, TARGET, Task, task_of
from exactreg.document import Document
from exactreg.errors import Error, InputError, quote, suggestion
from exactreg.explaining import classes
from exactreg.explaining.classes import Marked
from exactreg.explaining.figures import Figures
from exactreg.explaining.forms import template
from exactreg.explaining.reports import Tutor
from exactreg.explaining.style import Style
from exactreg.maths.tree import Name
from exactreg.options import MarkingOptions, listed, validated
from exactreg.reading.characters import STANDARD_INPUT, Location, label_of, read_text
from exactreg.reading.handins import HandIn, divide
from exactreg.reading.rosters import Student, find_student
from exactreg.regression.solving import SolvedFit
from exactreg.rendering.spreadsheet import csv_text

if TYPE_CHECKING:
    from exactreg.api.sheets import Class, Sheet

_LEAST_BITS = 1_024
_ROLES = {"design": DESIGN, "target": TARGET, "coefficients": BETA, "function": "f", "basis": "phi"}


@dataclass(frozen=True, slots=True)
class Mistake:
    """Lines, rows and columns count from 1. `found` and `expected` are as in the JSON."""

    line: int | None
    row: int | None
    column: int | None
    found: str | None
    expected: str | None
    kind: str
    stage: str
    message: str


class _Marker:
    """Marks any number of hand-ins against one problem."""

    def __init__(self, solved: Fit | Solution) -> None:
        if solved.status == "cases":
            raise InputError(
                "This problem splits into cases, which cannot be checked together. "
                "Put in values for the parameters, and check one case."
            )
        self.style = solved._style({})
        self.bits = min(max(_LEAST_BITS, 2 * solved._certified.bits), CAP_BITS)
        aliases = {letter: _ROLES[role] for role, letter in self.style.names.items() if role in _ROLES}

        def task(result: Any) -> Task:
            field = result.normal.design.field if isinstance(result, SolvedFit) else result.field
            named = Figures(Style(), False, field, result.problem.symbols).letters
            letters = {name.text: constant for constant, name in named.items() if isinstance(name, Name)}
            return replace(task_of(result.problem, aliases), letters=letters)

        self.task = solved._certified.use(task)

    def tutor(self, hand_in: HandIn, required: Sequence[str], hint: bool) -> Tutor:
        with precision(self.bits, True):
            return Tutor(self.task, mark(hand_in.lines, self.task, required), self.style, hint)


class _Marks(Output):
    def __init__(self, work: list[Marked], required: tuple[str, ...], inputs: Sequence[Location]) -> None:
        super().__init__({}, inputs)
        self._work, self._required = work, required

    def _precisely(self) -> AbstractContextManager[None]:
        return precision(_LEAST_BITS, True)

    @property
    def correct(self) -> bool:
        """Whether everything was readable and there is no mistake."""
        return self.exit_status == 0

    @property
    def exit_status(self) -> int:
        return max({"unreadable": 2, "wrong": 1}.get(each.status, 0) for each in self._work)

    @property
    def errors(self) -> list[str]:
        """Why each unreadable hand-in could not be marked."""
        return [f"{each.file}: {each.error}" for each in self._work if each.error]

    def csv(self) -> str:
        return csv_text(classes.summary_rows(self._work))

    def save_reports(self, folder: Location, format: str = "text") -> None:
        """Write each student's feedback as a file of its own. `format` may be pdf."""
        students = [own for own in classes.by_student(self._work).values() if any(each.file for each in own)]
        names = unique_names(own[0].student for own in students)
        for own, name in zip(students, names, strict=True):
            text = Report(own, self._required, ()).render(format.replace("pdf", "latex"))
            write_output(make_folder(folder) / f"{name}-feedback{SUFFIX_OF[format]}", text, self._inputs)


class Report(_Marks):
    """One student's feedback."""

    def _document(self, style: Style) -> Document:
        with self._precisely():
            return classes.explain_student(self._work, self._required)

    def to_dict(self) -> dict[str, Any]:
        first = self._work[0]
        with self._precisely():
            return first.tutor.record() if first.tutor and first.worth is None else classes.class_record(self._work)

    def _record(self) -> dict[str, Any]:
        tutor = self._work[0].tutor
        assert tutor
        with self._precisely():
            return tutor.record()

    @property
    def mistakes(self) -> list[Mistake]:
        return [Mistake(**each) for each in self._record()["mistakes"]]

    @property
    def complete(self) -> bool:
        """Whether the whole answer is stated."""
        return bool(self._record()["complete"])

    @property
    def stages(self) -> dict[str, str]:
        return dict(self._record()["stages"])

    @property
    def remarks(self) -> list[str]:
        return list(self._record()["remarks"])


class ClassReport(_Marks):
    """The marks of several hand-ins. `to_dict()["students"]` has the details of each."""

    def _document(self, style: Style) -> Document:
        with self._precisely():
            return classes.explain_class(self._work)

    def to_dict(self) -> dict[str, Any]:
        with self._precisely():
            return classes.class_record(self._work)


def _files(given: Sequence[Location]) -> list[Location]:
    found: list[Location] = []
    for each in given:
        if each != STANDARD_INPUT and os.path.isdir(each):
            inside = [path for path in sorted(Path(each).rglob("*")) if path.is_file()]
            own = [path for path in inside if not any(part[0] in ".~" for part in path.relative_to(each).parts)]
            if not (
                own := [
                    path
                    for path in own
                    if not path.stem.endswith("-feedback") and path.name.lower() not in ("thumbs.db", "desktop.ini")
                ]
            ):
                raise InputError(f"The folder {each} holds no file to check.")
            found += own
        else:
            found.append(each)
    return list(dict.fromkeys(found))


def _hand_ins(files: Sequence[Location], text: str | None) -> Iterator[tuple[str | None, str, HandIn | Error]]:
    """Each hand-in, with its file and the name of its student. An unreadable file does not stop the others."""
    sources: Sequence[Location | None] = files
    for file in sources or [None]:
        label = None if file is None else label_of(file)
        stem = "" if file in (None, STANDARD_INPUT) else Path(file).stem
        try:
            parts = divide(text or "" if file is None else read_text(file)) or [HandIn()]
        except Error as error:
            yield label, stem, type(error)(str(error).removeprefix(f"{label}: "))
        else:
            yield from ((label, part.student or stem, part) for part in parts)


def _stages(given: Any) -> tuple[str, ...]:
    stages = tuple(listed(given))
    for stage in stages:
        if stage not in STAGES:
            raise InputError(f"--require: {quote(stage)} is not a stage. {suggestion(stage, STAGES)}")
    return stages


def _against_problem(
    hand_ins: list[tuple[str | None, str, HandIn | Error]], solved: Fit | Solution, options: dict[str, Any]
) -> list[Marked]:
    marker = _Marker(solved)
    work: list[Marked] = []
    for file, student, hand_in in hand_ins:
        try:
            if isinstance(hand_in, Error):
                raise hand_in
            numbers = {
                each.exercise for f, s, each in hand_ins if (f, s) == (file, student) and isinstance(each, HandIn)
            }
            if "exercise" in options and hand_in.exercise not in (None, options["exercise"]):
                if options["exercise"] in numbers or any((each.file, each.student) == (file, student) for each in work):
                    continue
                raise InputError(f"it has no Exercise {options['exercise']}.")
            if "exercise" not in options and len(numbers - {None}) > 1:
                raise InputError(
                    "it holds several exercises. Choose one with --exercise, or mark them all with --worksheet."
                )
            work.append(
                Marked(
                    student,
                    file,
                    hand_in.exercise,
                    marker.tutor(hand_in, options["require"], options.get("hint", False)),
                )
            )
        except Error as error:
            failed = Marked(student, file, error=str(error))
            work += [] if failed in work else [failed]
    return work


def _against_sheet(
    hand_ins: list[tuple[str | None, str, HandIn | Error]], group: Class, options: dict[str, Any]
) -> list[Marked]:
    if group.generates and group.given_seed is None:
        raise InputError(
            "The worksheet generates its data, so give the --seed with which it was printed. It is on the answer key."
        )
    specs = {spec.number: spec for spec in group.worksheet.exercises if spec.command != "compare"}
    if "exercise" in options and options["exercise"] not in specs:
        raise InputError(f"--exercise: the worksheet has no exercise {options['exercise']} to mark.")
    chosen = {number: spec for number, spec in specs.items() if options.get("exercise", number) == number}
    markers: dict[int, _Marker] = {}
    found: dict[str, dict[int | None, Marked]] = {student.name: {} for student in group.students if group.by_name}
    for file, name, hand_in in hand_ins:
        number = None
        try:
            if isinstance(hand_in, Error):
                raise hand_in
            student = _student_of(group, name, hand_in)
            name = student.name if group.by_name else name
            number = hand_in.exercise or (next(iter(chosen)) if len(chosen) == 1 else None)
            if hand_in.is_empty or (number in specs and number not in chosen):
                found.setdefault(name, {})
                continue
            if number not in specs:
                raise InputError(
                    f"the worksheet has no exercise {number} to mark."
                    if number
                    else "start the working for each exercise with a line such as 'Exercise 1'."
                )
            if number in found.get(name, {}):
                raise InputError(
                    f"exercise {number} was handed in twice, also in {found[name][number].file}. Keep one."
                )
            solved = group.solved(specs[number], student)
            assert isinstance(solved, Fit | Solution)
            marker = markers.get(id(solved)) or markers.setdefault(id(solved), _Marker(solved))
            own = Marked(name, file, number, marker.tutor(hand_in, options["require"], options.get("hint", False)))
        except NothingToCheck:
            own = Marked(name, file, number)
        except Error as error:
            own = Marked(name, file, number if number in chosen else None, error=str(error))
        found.setdefault(name, {})[own.exercise] = own
    work = []
    for name, own_work in found.items():
        unplaced = [replace(own_work[None], worth=Decimal(0))] if None in own_work else []
        for number, spec in chosen.items():
            asked = tuple(stage for stage in spec.ask if stage in STAGES) or ("answer",)
            work.append(
                replace(
                    own_work.get(number, Marked(name, None, number)),
                    asked=asked,
                    worth=Decimal(1) if spec.marks is None else spec.marks,
                )
            )
        work += unplaced
    return work


def _student_of(group: Class, name: str, hand_in: HandIn) -> Student:
    if not group.individual:
        if group.generates and hand_in.variant:
            raise InputError("it names a variant, so give the --variants with which the worksheet was printed.")
        return group.students[0]
    return find_student(group.students, hand_in.variant if hand_in.variant and not group.by_name else name)


def template_for(problem: Fit | Solution | Sheet, stages: Any = ()) -> str:
    """An empty working file to fill in."""
    if not isinstance(problem, Fit | Solution):
        return sheet_template(problem._class)
    marker = _Marker(problem)
    return "Student: \n\n" + template(marker.task, marker.style, _stages(stages))


def sheet_template(group: Class, student: Student | None = None) -> str:
    named = student is not None and group.individual
    student = student or group.students[0]
    heading = f"Student: {student.name}\n" if named and group.by_name else "Student: \n"
    forms = [heading + (f"Variant: {student.key if named else ''}\n" if group.individual and not group.by_name else "")]
    for spec in group.worksheet.exercises:
        solved = group.solved(spec, student)
        if isinstance(solved, Fit | Solution) and solved.status != "cases":
            marker = _Marker(solved)
            forms.append(
                f"Exercise {spec.number}\n\n"
                + template(marker.task, marker.style, tuple(stage for stage in spec.ask if stage in STAGES))
            )
    return "\n".join(forms)


@overload
def check(working: str | os.PathLike[str], problem: Fit | Solution, **options: Unpack[MarkingOptions]) -> Report: ...
@overload
def check(working: Any, problem: Fit | Solution | Sheet, **options: Unpack[MarkingOptions]) -> Report | ClassReport: ...
def check(working: Any, problem: Fit | Solution | Sheet, **options: Unpack[MarkingOptions]) -> Report | ClassReport:
    """Mark working against a fit, a solved system or a worksheet.

    `working` is the typed text, a `Path`, or a list of files and folders. Several hand-ins give a `ClassReport`.
    """
    given = validated(options, MarkingOptions)
    given["require"] = _stages(given.get("require", ()))
    if (
        not isinstance(problem, Output)
        or not isinstance(working, str | os.PathLike | list | tuple)
        or working in ([], ())
    ):
        raise InputError("check takes the working as text or files, and then the result of fit, solve or sheet.")
    paths = [] if isinstance(working, str) else [working] if isinstance(working, os.PathLike) else list(working)
    files = _files(paths)
    hand_ins = list(_hand_ins(files, working if isinstance(working, str) else None))
    inputs = [*problem._inputs, *files]
    alone = len(paths) <= 1 and files == paths and len({name for _, name, _ in hand_ins}) == 1
    if not isinstance(problem, Fit | Solution):
        work = _against_sheet(hand_ins, problem._class, given)
        own = [
            each
            for each in work
            if each.student in {other.student for other in work if other.file or other.tutor or other.error}
        ]
        return Report(own, given["require"], inputs) if alone and own else ClassReport(work, given["require"], inputs)
    work = _against_problem(hand_ins, problem, given)
    if not alone or len(work) > 1:
        return ClassReport(work, given["require"], inputs)
    if work[0].error:
        raise InputError(f"{work[0].file}: {work[0].error}" if work[0].file else work[0].error)
    named = isinstance(hand_ins[0][2], HandIn) and hand_ins[0][2].student
    return Report([work[0] if named else replace(work[0], anonymous=True)], given["require"], inputs)
