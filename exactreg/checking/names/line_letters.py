"""The letters of a straight line's coefficients, where no model line such as y = a + bx gives them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import permutations

from exactreg.checking.ledger import Ledger
from exactreg.checking.names.conventions import unhatted
from exactreg.checking.names.meanings import position_of_word
from exactreg.checking.names.scope import plain_scope
from exactreg.checking.numbers.evaluating import literal_of
from exactreg.checking.numbers.operands import CANNOT_EVALUATE, single
from exactreg.checking.numbers.values import fits, is_nil, same
from exactreg.checking.task import Lettering, Task
from exactreg.errors import InputError
from exactreg.maths import tree
from exactreg.maths.tree import Name, Node, names_in
from exactreg.reading.homework.statements import Claim, Side, Statement, formulas_in
from exactreg.structs import replace

LETTERS_OF_A_LINE = frozenset("abcdkmqABC")
_USUAL_PAIRS = ("ab", "bm", "cm", "CD", "AB")


def with_usual_pair(task: Task, lettering: Lettering, statements: Sequence[Statement]) -> Lettering:
    """In b = 2 and a = 0.5, one right value shows both letters to be the line's, even if the other is wrong."""
    is_plain_line = task.inputs and task.width == 2 and not (task.rule or task.curve or task.problem.symbols)
    if not is_plain_line or has_own_letters(lettering):
        return lettering
    given: dict[str, Node] = {}
    for statement in statements:
        match formulas_in(statement) if isinstance(statement, Claim) and not statement.supposed else []:
            case [Name(name), *steps, result] if name in {*LETTERS_OF_A_LINE, "D"} and not names_in(*steps):
                given |= {name: result} if literal_of(result) is not None else {}
    if "".join(sorted(given)) not in _USUAL_PAIRS or given.get("m") == task.height:
        return lettering
    scope = plain_scope(Ledger(task))
    fitting = [
        order
        for order in permutations(given)
        if any(
            not own.monomials and fits(scope.typed(given[name]), own.number.shadow)
            for name, own in zip(order, scope.known.coefficients, strict=True)
        )
    ]
    letters = {name: position for position, name in enumerate(fitting[0])} if len(fitting) == 1 else {}
    return replace(lettering, coefficients={**lettering.coefficients, **letters})


def closed_formula(task: Task, statement: Statement, taken: Collection[str] = ()) -> tuple[str, int] | None:
    """b = Sxy/Sxx says that b is the slope, whatever figures follow. This is the letter, and its position."""
    lettering = task.lettering
    match formulas_in(statement) if isinstance(statement, Claim) and task.width == 2 and not task.rule else []:
        case [Name(name), formula, *_] if (letter := unhatted(name)) in LETTERS_OF_A_LINE and names_in(formula)[1:]:
            if letter in (*taken, *lettering.inputs, *lettering.targets, *lettering.coded):
                return None
            scope = plain_scope(Ledger(task))
            with suppress(*CANNOT_EVALUATE, InputError):
                value = scope.but(tolerant=False).scalar(formula).number.shadow
                equal = [k for k, each in enumerate(scope.known.coefficients) if same(each.number.shadow, value)]
                if len(equal) == 1 and not is_nil(value):
                    return letter, equal[0]
        case [tree.Sum() as left, tree.Call("sum") as right] | [tree.Call("sum") as right, tree.Sum() as left]:
            return next((each for each in _in_normal_equation(task, left, right) if each[0] not in taken), None)
    return None


def described_letter(task: Task, statement: Statement, taken: Collection[str]) -> tuple[str, int] | None:
    """In "the slope m = 1.4", the letter and the position that the word gives it."""
    match statement:
        case Claim(sides=(Side(Name(letter)), *_), about=(word, *_)) if letter in LETTERS_OF_A_LINE - {*taken}:
            if not task.rule and (position := position_of_word(task, word.lower())) is not None:
                return letter, position
    return None


def _in_normal_equation(task: Task, left: Node, right: Node) -> list[tuple[str, int]]:
    """na + bΣx = Σy says that a is the intercept and b the slope. These are the letters, with their positions."""
    letters = [name for name in names_in(left) if name in LETTERS_OF_A_LINE]
    scope, holding = plain_scope(Ledger(task)).but(tolerant=False), []
    for order in permutations(letters) if len(letters) == 2 else ():
        with suppress(*CANNOT_EVALUATE, InputError):
            at = scope.but(bound=dict(zip(order, map(single, scope.known.coefficients), strict=True)))
            holding += [order] if is_nil((at.scalar(left) - at.scalar(right)).number.shadow) else []
    return [(letter, position) for position, letter in enumerate(holding[0])] if len(holding) == 1 else []


def has_own_letters(lettering: Lettering) -> bool:
    return any("_" not in name for name in lettering.coefficients)
