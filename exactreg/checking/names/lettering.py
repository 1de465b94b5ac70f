"""Finding a student's own letters: from their model line, such as y = mx + b, and from what they define."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice, permutations

from exactreg.checking.ledger import Ledger
from exactreg.checking.names import conventions
from exactreg.checking.names.basis import Basis
from exactreg.checking.names.coded_letters import with_coded_letters
from exactreg.checking.names.conventions import is_letter, unhatted
from exactreg.checking.names.data_letters import with_data_letters
from exactreg.checking.names.line_letters import (
    LETTERS_OF_A_LINE,
    closed_formula,
    described_letter,
    has_own_letters,
    with_usual_pair,
)
from exactreg.checking.names.scope import plain_scope
from exactreg.checking.names.student_values import student_values
from exactreg.checking.numbers.chains import typed_matrix
from exactreg.checking.numbers.operands import CANNOT_EVALUATE, single
from exactreg.checking.numbers.polynomials import Polynomial
from exactreg.checking.task import Lettering, Task, in_working
from exactreg.errors import InputError
from exactreg.maths import tree
from exactreg.maths.tree import ZERO, Name, Node, names_in, ungrouped
from exactreg.patterns import regex
from exactreg.reading.homework.statements import Claim, Mention, Prose, Statement, formulas_in, parts_in
from exactreg.structs import replace

_USUAL_VARIABLES = ("x", "t", "X", "s", "u", "z", "T", "v", "h")
_ERROR_TERMS = ("epsilon", "e", "u_i", "r_i", "error", "noise")
_NUMBERED = regex(r"([A-Za-z]+)_([0-9]{1,2})")


@lru_cache(maxsize=4096)
def bare_letter(name: str) -> str:
    """Without a hat, the bar of x̄₁, the number of an iterate, or the index of a point."""
    return re.sub(r"(_[in])?(\^.*)?$", "", unhatted(re.sub("bar(?=_[0-9])", "", name)), count=1)


def stated_lettering(task: Task, statements: Sequence[Statement]) -> Lettering:
    """The letters that the problem, convention and the student's model line make certain."""
    lettering = with_coded_letters(task, _usual(task, statements), statements)
    for statement in statements if task.inputs else ():
        lettering = _with_model_line(task, _with_arguments(task, lettering, statement), statement)
    lettering = with_data_letters(task, _with_bias(task, lettering, statements), statements)
    for statement in statements if task.inputs and task.width == 2 else ():
        closed = closed_formula(task.lettered(lettering), statement, lettering.coefficients)
        closed = closed or described_letter(task, statement, lettering.coefficients)
        lettering = (
            replace(lettering, coefficients=dict([*lettering.coefficients.items(), closed])) if closed else lettering
        )
    lettering = with_usual_pair(task, lettering, statements)
    return _with_free_letters(replace(task, lettering=lettering), statements)


def other_model_letterings(task: Task, statements: Sequence[Statement]) -> list[Lettering]:
    """Where y = a + bx and y = ax + b are both written: letters that change with them, and those of each other one."""
    found: list[Lettering] = []
    for statement in statements if task.inputs else ():
        if (other := _restated(task, statement)) not in (task.lettering, *found):
            found.append(other)
    return [replace(found[0], changes=True), *found] if found else []


def after_model_line(ledger: Ledger, statement: Statement) -> Ledger:
    """The ledger in the letters of this statement, if it is a model line and the letters may change."""
    task = ledger.task
    if not task.lettering.changes or (lettering := _restated(task, statement)) is task.lettering:
        return ledger
    return replace(ledger, task=task.lettered(replace(lettering, changes=True)))


def _restated(task: Task, statement: Statement) -> Lettering:
    """The letters after a model line or, for a line, after a closed formula such as a = Sxy/Sxx."""
    lettering = _with_model_line(task, task.lettering, statement)
    if lettering is not task.lettering or not (closed := closed_formula(task, statement)):
        return lettering
    letter, position = closed
    others = {name: 1 - position for name in LETTERS_OF_A_LINE if lettering.coefficients.get(name) == position}
    return replace(lettering, coefficients={**lettering.coefficients, **others, letter: position})


def scalar_names(statements: Sequence[Statement]) -> Counter[str]:
    """How often each name is used, leaving out those that are given a whole vector as their value."""
    names: list[str] = []
    vectors = set()
    for statement in statements:
        names += {part.text: None for part in parts_in(statement) if type(part) is Name}
        if (
            isinstance(statement, Claim)
            and (formulas := formulas_in(statement))
            and isinstance(formulas[0], Name)
            and tree.has_vector(formulas[-1])
        ):
            vectors.add(bare_letter(formulas[0].text))
    return Counter(name for name in map(bare_letter, names) if name not in vectors)


@lru_cache(maxsize=256)
def _numbered_letters(stem: str, *numbers: int) -> Mapping[str, int]:
    """Such as w_0 and w_1, each with its position."""
    return {f"{stem}_{number}": position for position, number in enumerate(numbers)}


def _usual(task: Task, statements: Sequence[Statement]) -> Lettering:
    used = scalar_names(statements)
    numbers = list(task.fit.numbering if task.fit and not task.fit.unknowns else range(1, task.width + 1))
    coefficients: dict[str, int] = {}
    likely: set[str] = set()
    own_stems = [letter for letter, role in task.roles.items() if role == "beta"]
    numbered = [found for name in used if (found := _NUMBERED.fullmatch(name))]
    other = [number + (1 if numbers[0] == 0 else -1) for number in numbers]
    for stem in (*conventions.COEFFICIENT_STEMS, *own_stems) if task.fit else ("x", "beta", "X"):
        seen = {int(found[2]) for found in numbered if found[1] == stem}
        counted = other if not seen.issubset(numbers) and seen.issubset(other) else numbers
        own = _numbered_letters(stem, *counted)
        coefficients |= own
        is_data = (stem == "x" and bool(task.inputs)) or (stem in ("a", "b") and not task.inputs)
        likely.update(own if is_data or not seen.issubset(counted) else ())
    for position, name in enumerate(task.problem.unknowns or ()):
        coefficients[in_working(name)] = position
        likely.discard(in_working(name))
    capitals = {name.upper(): k for k, name in enumerate(task.problem.unknowns or ()) if name in ("x", "y", "z")}
    if len(capitals) > 1 and all(name in used for name in capitals):  # X = 3, Y = 1 for x and y
        coefficients = capitals | coefficients
    inputs: dict[str, str] = {}
    for position, name in enumerate(task.inputs, 1):
        numbered_inputs = [f"x_{position}", f"X_{position}"] if task.inputs[1:] else []
        inputs |= dict.fromkeys((in_working(name), *numbered_inputs), name)
    if len(task.inputs) == 1:
        inputs |= {letter: task.inputs[0] for letter, role in task.roles.items() if role == "x"}
    targets = {"y", *(letter for letter, role in task.roles.items() if role == "t")} if task.inputs else set()
    kept = {name: position for name, position in coefficients.items() if name not in inputs}
    return Lettering(kept, inputs, frozenset(targets), frozenset(likely - set(inputs)))


def _with_model_line(task: Task, lettering: Lettering, statement: Statement) -> Lettering:
    """y = mx + b says which coefficient each of its letters is, and what the input and the target are called."""
    formulas = formulas_in(statement) if isinstance(statement, Claim | Mention | Prose) else []
    for formula in formulas:
        names = [
            name
            for name in names_in(formula)
            if name.removesuffix("_i") not in _ERROR_TERMS and name not in _ERROR_TERMS
        ]
        if len(names) + 1 == task.width + len(task.inputs) and "e" in names_in(formula):  # dx + e
            names.append("e")
        if (
            len(names) != task.width + len(task.inputs)
            or tree.has_vector(formula)
            or any(bare_letter(name) in lettering.coded for name in names)
            or not all(map(is_letter, map(bare_letter, names)))
        ):
            continue
        subject = next((ungrouped(each) for each in formulas if each is not formula), None)
        for variables in _variable_choices(task, lettering, names):
            positions = _positions_in_model(
                replace(task, lettering=Lettering()),
                formula,
                variables,
                [name for name in names if name not in variables],
            )
            if positions and (
                set(map(bare_letter, variables)) <= set(lettering.inputs) or not has_own_letters(lettering)
            ):
                letters = {bare_letter(name): position for name, position in positions.items()}
                inputs = {**lettering.inputs, **{bare_letter(name): own for name, own in variables.items()}}
                target = (
                    {bare_letter(subject.text)}
                    if isinstance(subject, Name) and is_letter(bare_letter(subject.text))
                    else set()
                )
                targets = (lettering.targets | target) - set(letters) - set(inputs)
                coefficients = {
                    name: k for name, k in {**lettering.coefficients, **letters}.items() if name not in inputs
                }
                return Lettering(coefficients, inputs, targets, lettering.likely - set(letters), lettering.coded)
    return lettering


def _with_bias(task: Task, lettering: Lettering, statements: Sequence[Statement]) -> Lettering:
    """Beside a w that is one entry short, as in w = (2, 3) and b = 1, the letter b is the intercept."""
    bias = task.fit.intercept if task.fit and task.width > 1 and task.weights is None else None
    if bias is None or "b" in lettering.coefficients or not (used := scalar_names(statements))["b"]:
        return lettering
    if task.width == 2:
        subjects = [each.sides[0].node for each in statements if isinstance(each, Claim)]
        is_usual = Name("w") in subjects and Name("b") in subjects and used["w"] and not has_own_letters(lettering)
        letters = {"b": bias, "w": 1 - bias} if is_usual else {}
        return replace(lettering, coefficients={**lettering.coefficients, **letters})
    for statement in statements:
        match formulas_in(statement) if isinstance(statement, Claim) else []:
            case [subject, *_, result] if names := [re.split("[_^]", unhatted(name))[0] for name in names_in(subject)]:
                vector = typed_matrix(result)
                if names[0] in conventions.WEIGHT_NAMES and vector and len(tree.children(vector)) == task.width - 1:
                    others = (position for position in range(task.width) if position != bias)
                    letters = {f"{names[0]}_{number}": position for number, position in enumerate(others, 1)}
                    coefficients = {**lettering.coefficients, **letters, "b": bias}
                    return replace(lettering, coefficients=coefficients, likely=lettering.likely - letters.keys())
    return lettering


def _with_arguments(task: Task, lettering: Lettering, statement: Statement) -> Lettering:
    """φ(u, v) = … says what several inputs are called."""
    match formulas_in(statement)[:1]:
        case [tree.Product((Name("phi" | "f" | "h"), tree.Brackets(items)))] if len(items) == len(task.inputs) > 1:
            names = [each.text for each in items if isinstance(each, Name) and each.text not in lettering.coefficients]
            if len(set(names)) == len(items):
                return replace(lettering, inputs={**lettering.inputs, **dict(zip(names, task.inputs, strict=True))})
    return lettering


def _variable_choices(task: Task, lettering: Lettering, names: Sequence[str]) -> Iterator[dict[str, str]]:
    known = {name: lettering.inputs[bare_letter(name)] for name in names if bare_letter(name) in lettering.inputs}
    if len(set(known.values())) == len(task.inputs):
        yield known
        return
    likeliest = (*_USUAL_VARIABLES, "y", "Y")
    usual = [name for name in names if bare_letter(name) in likeliest]
    usual = usual if task.inputs[1:] else sorted(usual, key=lambda name: likeliest.index(bare_letter(name)))
    if len(usual) >= len(task.inputs):
        yield from (
            dict(zip(each, task.inputs, strict=True))
            for each in islice(permutations(usual, len(task.inputs)), 1 if task.inputs[1:] else 3)
        )


def _positions_in_model(
    task: Task, formula: Node, variables: dict[str, str], letters: Sequence[str]
) -> dict[str, int] | None:
    """The term that each letter multiplies, if the formula is the model."""
    bound = dict.fromkeys(names_in(formula), single(ZERO)) | {
        name: single(Polynomial.variable(name)) for name in letters
    }
    with suppress(*CANNOT_EVALUATE, InputError):
        found = Basis(plain_scope(Ledger(task)).but(bound=bound), variables).coefficients(formula)
        is_model = found and all(each.is_variable for each in found)
        positions = {each.monomials[0]: position for position, each in enumerate(found or ())} if is_model else {}
        return positions if set(positions) == set(letters) else None
    return None


def _with_free_letters(task: Task, statements: Sequence[Statement]) -> Lettering:
    """z = t makes t another name for z, wherever in the working it is said."""
    letters = dict(task.lettering.coefficients)
    pairs = [formulas for each in statements if isinstance(each, Claim) and len(formulas := formulas_in(each)) == 2]
    pairs = [pair for pair in pairs if all(isinstance(each, Name) for each in pair)]
    if not pairs or not (known := student_values(Ledger(task))).true_system.free or not known.true_system.consistent:
        return task.lettering
    solution = known.true_system.solution(known.variables)
    for pair in pairs:
        for unknown, letter in permutations(names_in(*pair)) if pair[0] != pair[1] else ():
            is_new = letter not in letters and letter not in task.lettering.inputs and is_letter(letter)
            if unknown in letters and is_new and solution[letters[unknown]].monomials:
                letters[letter] = letters[unknown]
    return replace(task.lettering, coefficients=letters)
