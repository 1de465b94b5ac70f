"""Telling calls such as f(x), φ(x) and E(w) from the products that they are first read as."""

from __future__ import annotations

import re

from flint import fmpq

from exactreg.checking.ledger import Ledger
from exactreg.checking.names import conventions
from exactreg.checking.names.meanings import (
    Coefficient,
    coefficient_position,
    meanings_of,
)
from exactreg.checking.numbers.operands import is_single, varies
from exactreg.maths import tree
from exactreg.maths.tree import Call, Name, Node, Power, Product, names_in, ungrouped
from exactreg.structs import replace

MODEL = "model"


BASIS = "basis"
_LONGEST_ROW_OF_ONES = 200
_SPELLINGS_OF_RANK = ("r", "R", "rho", "rango")
_INDEXED_MATRICES = ("R", "U")
_MOST_NUMBERED_ITERATES = 1000


def with_calls(ledger: Ledger, node: Node) -> Node:
    """The formula with f(x), φ(x) and E(w), which are read as products, turned into what they are."""
    if node == Power(tree.ONE, tree.TRANSPOSE) and ledger.task.height <= _LONGEST_ROW_OF_ONES:  # 1ᵀe sums e
        return tree.Matrix(((tree.ONE,) * ledger.task.height,))
    if iterate := _as_iterate(ledger, node):
        return iterate
    if isinstance(node, Power) and isinstance(node.base, Name) and node.exponent == fmpq(2):
        square = f"{node.base.text}^2"  # R² and s² have names of their own
        if not _is_own(ledger, node.base.text) and any(True for _ in meanings_of(ledger, square)):
            return Name(square)
    if isinstance(node, Power) and node.base in (Name("e"), tree.E):
        is_about_errors = _is_own(ledger, "e") or node.exponent in (tree.TRANSPOSE, fmpq(2))
        if not is_about_errors:
            return Call("exp", (with_calls(ledger, node.exponent),))
    if node == Call("inner", (tree.ONE, tree.ONE)) and ledger.task.inputs:  # of the function 1 with itself
        return Name("n")
    if numerator := _as_cramers_numerator(ledger, node):
        return numerator
    if gradient := _as_gradient(ledger, node):
        return gradient
    if family := _with_span(node):
        return family
    if not tree.names_in(node):
        return node
    if ledger.task.inputs == ("x",) and (moment := _as_moment(node)):
        return moment
    if isinstance(node, tree.Matrix):
        rows = tuple(tuple(with_calls(ledger, each) for each in row) for row in node.rows)
        return tree.Matrix(rows, node.bar, lines=node.lines)
    if not isinstance(node, Product):
        return tree.with_children(node, [with_calls(ledger, part) for part in tree.children(node)])
    factors: list[Node] = []
    for factor in node.factors:
        before, base = factors[-1] if factors else None, factor.base if isinstance(factor, Power) else factor
        call = (
            _call(ledger, before.text, base) if isinstance(before, Name) and isinstance(base, tree.Brackets) else None
        )
        if call is None:
            factors.append(with_calls(ledger, factor))
        else:
            factors[-1] = Power(call, factor.exponent) if isinstance(factor, Power) else call
    return Product(tuple(factors)) if factors[1:] else factors[0]


def with_loss_declared(ledger: Ledger, subject: Node | None) -> Ledger:
    """E(m, b) = … says in which order a later E(2, 1) takes the coefficients."""
    if not isinstance(subject, Call) or subject.function != "loss":
        return ledger
    letters = [each.text for each in subject.arguments[1:] if isinstance(each, Name)]
    order = tuple(position for each in letters if (position := coefficient_position(ledger.task, each)) is not None)
    return replace(ledger, loss_arguments=order) if sorted(order) == list(range(ledger.task.width)) else ledger


def _as_cramers_numerator(ledger: Ledger, node: Node) -> Name | None:
    """The Dx of x = Dx/D, where D is no matrix and no coefficient."""
    match node:
        case Product((Name("D" | "Delta" as stem), Name(letter))) if not ledger.task.rule:
            is_free = coefficient_position(ledger.task, stem) is None and stem not in ledger.aliases
            is_number = stem not in ledger.values or is_single(ledger.values[stem])
            if is_free and is_number and coefficient_position(ledger.task, letter) is not None:
                return Name(f"{stem}_{letter}")
    return None


def _with_span(node: Node) -> Node | None:
    """In (1, 0) + ⟨(2, 1)⟩ the angle brackets hold directions, and are no inner product or mean."""
    match node:
        case tree.Sum((point, Call("inner" | "mean", vectors))) if all(map(tree.has_vector, (point, *vectors))):
            return None if isinstance(point, Call) else tree.Sum((point, Call("span", vectors)))
    return None


def _as_moment(node: Node) -> Node | None:
    """Where there is one input: Var(x) and Cov(x, y) as names, E[xy] as a mean, and the Σx2 of plain text as Σx²."""
    letters = "".join(sorted(name.lower() for name in names_in(node) if name != "E"))
    match node:
        case Call("var" | "cov" as function, arguments) if all(isinstance(each, Name) for each in arguments):
            is_usual = letters in (("x", "y") if function == "var" else ("xy",))
            return Name(f"{function.title()}_{letters}") if is_usual else None
        case Product((Name("E"), tree.Brackets((inside,)) | tree.Matrix(((inside,),)))) if letters in ("x", "xy"):
            return None if any(isinstance(each, tree.Matrix) for each in tree.walk(inside)) else Call("mean", (inside,))
        case Call("sum", (inside,)) if re.fullmatch("[xy]_[2-4]y?|xy_2", letters):
            return Call("sum", (_with_powers(inside),))
    return None


def _with_powers(node: Node) -> Node:
    if isinstance(node, Name) and "_" in node.text:
        return Power(Name(node.text[0]), fmpq(int(node.text[-1])))
    return tree.with_children(node, list(map(_with_powers, tree.children(node))))


def _as_iterate(ledger: Ledger, node: Node) -> Name | None:
    """In a descent, w¹ is the iterate w⁽¹⁾. A vector has no square, while w₀² may be one."""
    if not ledger.task.rule or not isinstance(node, Power) or not isinstance(node.base, Name):
        return None
    count, name = ungrouped(node.exponent), node.base.text
    if not isinstance(count, fmpq) or count.q != 1 or not 0 <= count < _MOST_NUMBERED_ITERATES:
        return None
    is_vector = name in conventions.VECTOR_NAMES and ledger.task.width > 1
    is_single = coefficient_position(ledger.task, name) is not None
    return Name(f"{name}^({count})") if (count < 2 if is_single else is_vector) else None


def _as_gradient(ledger: Ledger, node: Node) -> Node | None:
    """grad, grad_0, dw and D_w, as programmers call the derivatives of the loss."""
    task, loss = ledger.task, Name("J")
    if task.fit and node in (Name("grad"), Name("gradient" if task.rule else "grad")):
        return Call("gradient", (loss,))
    if task.fit and isinstance(node, Name) and (found := re.fullmatch(r"grad(?:ient)?_(\w+)", node.text)):
        return Call("derivative", (loss, Name(f"beta_{found[1]}" if found[1].isdecimal() else found[1])))
    found = re.fullmatch(r"[DGdg]_(\w+)", node.text) if task.rule and isinstance(node, Name) else None
    if found and found[1] in task.lettering.coefficients:
        return Call("derivative", (loss, Name(found[1])))
    if task.fit and isinstance(node, Name) and (derivative := _subscripted_derivative(ledger, node.text)):
        return derivative
    match node:
        case Product((Power(Name(name), tree.TRANSPOSE), tree.Brackets() as at)) if task.width == 1:  # L'(w)
            call = _call(ledger, name, at)
            return Call("gradient", (call,)) if isinstance(call, Call) and call.function == "loss" else None
        case Product((Power(Power(Name(), tree.TRANSPOSE) as once, tree.TRANSPOSE), point)):  # L''(w)
            first = _as_gradient(ledger, Product((once, point)))
            return None if first is None else Call("gradient", (first,))
        case Product((Name("Delta"), Name(letter))) if task.rule:  # the step that an update takes
            return Name(f"Delta{letter}")
        case Product((Name("d"), Name(letter))) if task.rule and coefficient_position(task, letter) is not None:
            return Call("derivative", (loss, Name(letter)))
    return None


def _subscripted_derivative(ledger: Ledger, name: str) -> Node | None:
    """f_m and f_mb, where f is a loss that the student has written out, and m and b are coefficients."""
    stem, _, letters = name.replace("'", "").partition("_")
    is_loss = (stem in ledger.values and varies(ledger.values[stem])) or (
        stem in ledger.formulas and stem in (*conventions.LOSS_NAMES, *conventions.LIKELY_LOSS_NAMES)
    )
    variables = [letters] if coefficient_position(ledger.task, letters) is not None else list(letters)
    if (
        not is_loss
        or not 0 < len(variables) <= 2
        or any(coefficient_position(ledger.task, each) is None for each in variables)
    ):
        return None
    node: Node = Name(stem)
    for variable in variables:
        node = Call("derivative", (node, Name(variable)))
    return node


def _is_own(ledger: Ledger, name: str) -> bool:
    return name in ledger.values or name in ledger.aliases or coefficient_position(ledger.task, name) is not None


def _call(ledger: Ledger, name: str, brackets: tree.Brackets) -> Node | None:
    task = ledger.task
    arguments = tuple(with_calls(ledger, item) for item in brackets.items)
    name = task.roles.get(name, name)
    stem, _, subscript = name.partition("_")
    if (
        name in _SPELLINGS_OF_RANK
        and len(arguments) == 1
        and isinstance(of := arguments[0], Name)
        and of.text[0].isupper()
    ):
        return Call("rank", arguments)
    if name in _INDEXED_MATRICES and len(arguments) == 2 and all(each in range(1, 10) for each in arguments):
        return Name(f"{name}_{arguments[0]}{arguments[1]}")  # R(1,2), as MATLAB has it
    if not task.fit or coefficient_position(task, name) is not None or name in task.parameters:
        return None
    if name in ("SE", "se") and isinstance(arguments[0], Name) and not arguments[1:]:
        position = coefficient_position(task, arguments[0].text)
        return None if position is None else Call("SE", (*arguments, tree.Words(str(position))))
    senses = [[each.sense for each in meanings_of(ledger, used)] for used in names_in(*arguments)]
    are_coefficients = bool(senses) and all(own and isinstance(own[0], Coefficient) for own in senses)
    is_loss = stem in (*conventions.LOSS_NAMES, *conventions.LIKELY_LOSS_NAMES) or name in ledger.formulas
    is_written_out = name in ledger.values and varies(ledger.values[name]) and len(arguments) != len(task.inputs)
    takes_coefficients = (stem in conventions.LOSS_NAMES or is_written_out) and len(arguments) == task.width
    if is_loss and takes_coefficients and not are_coefficients and ledger.loss_arguments:
        arguments = tuple(arguments[ledger.loss_arguments.index(position)] for position in range(task.width))
    if is_loss and (are_coefficients or takes_coefficients):
        return Call("loss", (Name(name), *arguments))
    if (
        stem in conventions.LOSS_NAMES + conventions.LIKELY_LOSS_NAMES
        and names_in(*arguments) == ["x"]
        and not task.inputs
    ):
        return Call("loss", (Name(name), *arguments))
    if task.rule and name in conventions.VECTOR_NAMES and isinstance(arguments[0], fmpq):
        return Name(f"{name}^({arguments[0]})")
    if not task.inputs or subscript in ("i", "j") or name in ledger.values:
        return None
    if stem == "phi":
        position = dict(zip(map(str, task.fit.numbering), range(task.width), strict=True)).get(subscript)
        return Call(BASIS, arguments) if position is None else Call(BASIS, (*arguments, tree.Words(str(position))))
    is_model = stem in conventions.MODEL_NAMES or conventions.unhatted(stem) in task.lettering.targets
    is_model &= not re.search("[0-9][.,][0-9]", subscript)  # F with a level under it is a quantile
    inputs = [each for each in arguments if not set(names_in(each)) & set(conventions.VECTOR_NAMES)]
    return Call(MODEL, tuple(inputs)) if is_model and len(inputs) == len(task.inputs) else None


def is_derivative(node: Node | None) -> bool:
    """Whether it is a partial derivative or a gradient."""
    return isinstance(node, Call) and node.function in ("derivative", "gradient")
