"""Formulas as LaTeX, each with an estimate of its width. The same LaTeX serves .tex, Markdown and HTML."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Any, TypeAlias

from flint import fmpq

from exactreg.maths import tree
from exactreg.maths.printing import as_base, as_operand, decimal_parts, flat_factors, needs_dot, signed_terms
from exactreg.maths.spelling import GREEK, split_name
from exactreg.maths.tree import Node
from exactreg.rendering.tex_text import MATHS_SIGNS, escaped, text_width

# The source, and its width in ems of Computer Modern. Widths err on the wide side.
Typeset: TypeAlias = tuple[str, float]

_DIGIT, _SIGN, _BINARY, _RELATION, _SCRIPT, _FRACTION, _COLUMN_GAP = 0.5, 0.78, 1.23, 1.34, 0.8, 0.25, 1.0
_OPERATORS = {
    **{
        name: "\\" + name
        for name in [
            "exp",
            "log",
            "ln",
            "sin",
            "cos",
            "tan",
            "cot",
            "sec",
            "csc",
            "sinh",
            "cosh",
            "tanh",
            "det",
            "sigma",
        ]
    },
    "asin": r"\arcsin",
    "acos": r"\arccos",
    "atan": r"\arctan",
    "log10": r"\log_{10}",
    "log2": r"\log_{2}",
}
_FENCES = {"{": r"\lbrace ", "}": r"\rbrace ", "‖": r"\Vert ", " ": "."}
_TALL = re.compile(r"\\(d?frac|begin)")


@dataclass(frozen=True, slots=True)
class Dialect:
    """What differs between TeX, MathJax in Markdown, and the MathML converter."""

    row_end: str = r" \\ "
    spaced_row_end: str = r" \\[%s] "
    mark: str = r"\boxed{%s}"
    words: Callable[[str], str] = lambda text: rf"\textrm{{{escaped(text)}}}"


TEX = Dialect()


@lru_cache(maxsize=256)
def _glyph(text: str) -> Typeset:
    sign = text.strip()
    if text == ",  ":
        return r", \qquad ", 2.5
    source = (
        _FENCES.get(sign)
        or {"|": r"\mid ", "ᵀ": r"\top ", "⁺": "+", "": "{}"}.get(sign)
        or MATHS_SIGNS.get(sign, sign) + " "
    )
    if text.startswith(" "):
        return f"{{}} {source}", _RELATION + 0.3 * (sign in "←↔→")
    return source, {"⋯": 1.4, "⋱": 1.4, "/": 0.5, "≈": _RELATION}.get(sign, 0.45 if sign in "()[]{}‖,⋮" else 0.85)


class TexPrinter:
    def __init__(self, dialect: Dialect = TEX) -> None:
        self.dialect = dialect
        self._names: dict[str, Typeset] = {}
        self._rows: dict[int, tuple[Any, list[str], list[float], bool]] = {}
        self._seen: dict[int, tuple[Node, Typeset]] = {}
        self._methods: dict[type, Callable[[Any], Typeset]] = {
            fmpq: _rational,
            Decimal: _decimal,
            tree.Rounded: lambda node: _decimal(node.digits),
            tree.Name: self._name,
            tree.Constant: self._name,
            tree.Glyph: lambda node: _glyph(node.text),
            tree.Words: lambda node: (dialect.words(node.text), text_width(node.text)),
            tree.Verbatim: self._verbatim,
            tree.Sum: self._sum,
            tree.Neg: self._negative,
            tree.Product: self._product,
            tree.Quotient: self._quotient,
            tree.Power: self._power,
            tree.Indexed: self._indexed,
            tree.Call: self._call,
            tree.Brackets: self._brackets,
            tree.Matrix: self._matrix,
            tree.Relation: self._relation,
            tree.Row: self._row,
        }

    def __call__(self, node: Node) -> Typeset:
        # Layout measures a formula before it is printed, and rows recur from step to step.
        seen = self._seen.get(id(node))
        if seen is None:
            seen = self._seen[id(node)] = node, self._methods[type(node)](node)
        return seen[1]

    def width(self, node: Node) -> float:
        return self(node)[1]

    def _name(self, node: tree.Name | tree.Constant) -> Typeset:
        if node.text not in self._names:
            stem, hat, subscript = split_name(node.text)
            if stem in GREEK or (len(stem) == 1 and stem.isascii() and stem.isalpha()):
                source, width = (
                    "\\" + stem + " " if stem in GREEK else stem,
                    1.1
                    if stem in "MWm"
                    else 0.85
                    if stem[0].isupper() or stem == "w"
                    else 0.53
                    if stem in "abceqrstvyz"
                    else 0.63,
                )
            else:
                source, width = self.dialect.words(stem), text_width(stem)
            source = rf"\hat{{{source}}}" if hat else source
            if subscript:
                source = (
                    source.rstrip()
                    + (f"_{subscript}" if len(subscript) == 1 else f"_{{{subscript}}}")
                    + " " * subscript.isalpha()
                )
            self._names[node.text] = source, width + 0.46 * len(subscript)
        return self._names[node.text]

    def _verbatim(self, node: tree.Verbatim) -> Typeset:
        source = node.source
        if self.dialect is TEX:  # pdfLaTeX has no Unicode in maths, and \text serves inside words too
            source = re.sub(r"[^\x00-\x7f]", lambda found: rf"\text{{{escaped(found[0])}}}", source)
        return source, 0.6 * len(re.sub(r"\\[A-Za-z]+", "x", node.source))

    def _sum(self, node: tree.Sum) -> Typeset:
        sources: list[str] = []
        width = -_BINARY
        for minus, term in signed_terms(node):
            source, size = self(term)
            sources.append(f"{' - ' if minus else ' + '}{source}" if sources else f"-{source}" if minus else source)
            width += size + _BINARY + (_SIGN if minus and len(sources) == 1 else 0)
        return "".join(sources), width

    def _negative(self, node: tree.Neg) -> Typeset:
        source, width = self(as_operand(node.operand))
        return f"-{source}", width + _SIGN

    def _product(self, node: tree.Product) -> Typeset:
        left, *rest = flat_factors(node)
        source, width = self(left)
        for factor in rest:
            part, size = self(factor)
            dotted = needs_dot(left, factor)
            source += rf" \cdot {part}" if dotted else part
            width += size + (0.75 if dotted else 0 if type(factor) is tree.Name else 0.17)
            left = factor
        return source, width

    def _quotient(self, node: tree.Quotient) -> Typeset:
        (top, above), (bottom, below) = self(node.top), self(node.bottom)
        return rf"\frac{{{top}}}{{{bottom}}}", max(above, below) + _FRACTION

    def _power(self, node: tree.Power) -> Typeset:
        exponent, size = self(node.exponent)
        if r"\frac" in exponent:
            if node.base == tree.E and not isinstance(node.exponent, fmpq):
                return self._call(tree.Call("exp", (node.exponent,)))
            if isinstance(node.exponent, fmpq):
                exponent, size = str(node.exponent), _DIGIT * len(str(node.exponent)) + 0.3
        base, width = self(as_base(node.base))
        return f"{base.rstrip()}^{{{exponent.rstrip()}}}", width + _SCRIPT * size + 0.06

    def _indexed(self, node: tree.Indexed) -> Typeset:
        base, width = self(node.base)
        return f"{base}_{{{node.index}}}", width + 0.42 * len(node.index)

    def _call(self, node: tree.Call) -> Typeset:
        if node.function in ("sqrt", "cbrt", "abs"):
            inside, width = self(node.arguments[0])
            template = {"sqrt": r"\sqrt{%s}", "cbrt": r"\sqrt[3]{%s}", "abs": r"\left\vert %s\right\vert "}[
                node.function
            ]
            return template % inside, width + 1.1
        inside, width = self._brackets(tree.Brackets(node.arguments))
        name = _OPERATORS.get(node.function, rf"\operatorname{{{node.function}}}")
        return name + inside, width + (0.6 if node.function == "sigma" else 0.5 * len(name) + 0.2)

    def _brackets(self, node: tree.Brackets) -> Typeset:
        parts = [self(item) for item in node.items]
        inside = ", ".join([source for source, _ in parts])
        width = sum([size for _, size in parts]) + 0.45 * (len(parts) - 1)
        left, right = (_FENCES.get(fence, fence) for fence in node.fences)
        if _TALL.search(inside):
            return rf"\left{left}{inside}\right{right}", width + 1.9
        return f"{left}{inside}{right}", width + (0.8 if node.fences == "()" else 1.0)

    def _relation(self, node: tree.Relation) -> Typeset:
        source, width = self(node.sides[0])
        for sign, side in zip(node.signs, node.sides[1:], strict=True):
            part, size = self(side)
            source += f" {MATHS_SIGNS.get(sign, sign)} {part}"
            width += size + _RELATION + 0.25 * (sign in "←↔")
        return source, width

    def _row(self, node: tree.Row) -> Typeset:
        parts = [self(part) for part in node.parts]
        return "".join([source for source, _ in parts]), sum([size for _, size in parts])

    def cell(self, node: Node) -> Typeset:
        """An entry of a matrix or table: a fraction of numbers is set small, and any other at full size."""
        source, width = self(node)
        if type(node) is fmpq:
            return source, (width - _FRACTION) * 0.82 + 0.4 if "{" in source else width
        if isinstance(node, tree.Quotient) or (isinstance(node, tree.Neg) and isinstance(node.operand, tree.Quotient)):
            return source.replace(r"\frac", r"\dfrac", 1), width
        return source, width

    def _cells(self, row: tuple[Node, ...]) -> tuple[Any, list[str], list[float], bool]:
        if id(row) not in self._rows:
            cells = [self.cell(entry) for entry in row]
            sources = [source for source, _ in cells]
            self._rows[id(row)] = row, sources, [width for _, width in cells], "frac" in "".join(sources)
        return self._rows[id(row)]

    def _matrix(self, node: tree.Matrix) -> Typeset:
        rows = [self._cells(row) for row in node.rows]
        sources, widths = [row[1] for row in rows], [row[2] for row in rows]
        for i, j in node.marks:
            sources[i], widths[i] = sources[i].copy(), widths[i].copy()
            sources[i][j] = self.dialect.mark % sources[i][j]
            widths[i][j] += 0.7
        lines = [" & ".join(row) for row in sources]
        row_end = self.row_end("".join(lines), bool(node.marks))
        numeric = all(
            isinstance(entry, fmpq | Decimal | tree.Rounded | tree.Glyph) for entry in (*node.rows[0], *node.rows[-1])
        )
        columns = ("r" if numeric else "c") * len(sources[0])
        if node.bar is not None:
            columns = f"{columns[: node.bar]}|{columns[node.bar :]}"
        left, right = (_FENCES.get(fence, fence) for fence in node.fences)
        width = sum(map(max, zip(*widths, strict=True))) + _COLUMN_GAP * len(sources[0]) + 1.8
        return rf"\left{left}\begin{{array}}{{{columns}}} {row_end.join(lines)} \end{{array}}\right{right}", width

    def row_end(self, contents: str, marked: bool = False) -> str:
        """Rows with fractions or boxes need more room between them."""
        if "frac" not in contents and not marked:
            return self.dialect.row_end
        return self.dialect.spaced_row_end.replace("%s", "2.4ex" if r"\dfrac" in contents else "0.6ex")


def _rational(value: fmpq) -> Typeset:
    top, _, bottom = str(value).partition("/")
    if not bottom:
        return top, _DIGIT * len(top) + (_SIGN - _DIGIT if top[0] == "-" else 0)
    if top[0] == "-":
        return rf"-\frac{{{top[1:]}}}{{{bottom}}}", _DIGIT * max(len(top) - 1, len(bottom)) + _FRACTION + _SIGN
    return rf"\frac{{{top}}}{{{bottom}}}", _DIGIT * max(len(top), len(bottom)) + _FRACTION


def _decimal(value: Decimal) -> Typeset:
    digits, power = decimal_parts(value)
    width = _DIGIT * len(digits) + 0.28 * (digits[0] == "-") - 0.22 * ("." in digits)
    if power is None:
        return digits, width
    return rf"{digits} \times 10^{{{power}}}", width + _BINARY + 1.3 + 0.42 * len(str(power))
