r"""Macros from a file that we do not have. Their names and arguments often show what they draw, as with \xbar."""

from __future__ import annotations

import re

from exactreg.maths.spelling import GREEK
from exactreg.maths.tree import TRANSPOSE, ZERO, Name
from exactreg.patterns import regex
from exactreg.reading.homework.scanning import spellings
from exactreg.reading.homework.scanning.context import Notation
from exactreg.reading.homework.scanning.cursor import Cursor
from exactreg.reading.homework.scanning.words import as_names
from exactreg.reading.homework.tokens import ARROW, BREAK, ENDS_VALUE, JUNK, RELATIONS, WORD, bracketed

ENTRY = r"\{(?:[-+0-9./| ]+|-?\\[dt]?frac\{-?[0-9]+\}\{[0-9]+\})\}"
_FORMULA = r"\{(?:[^{}=&]|\{[^{}=&]*\})+\}"
# What an unknown macro can only decorate: a matrix, a tuple, or a number that fills a cell.
_ONLY_DECORATED = r"\s*\{\s*(?:\\begin|\([-0-9, ]+,|-?[0-9]+\}\s*$)|\s+-?[0-9]+\s*$"
_DECORATES = regex(
    r"(?i)\\(?:b?vec\w*|mat|matr|mtx|m?bf?|bs|bold\w*|red|blue|green|ans\w*|\w*box\w*|hl\w*|high\w*|result|final\w*)"
)
_REMARK = r"(?:\{(?:[^{}0-9=]|\{[^{}0-9=]*\})*\}|\[[^][0-9=]*\])*"  # arguments with no figures in them
_SETTINGS_THEN_FIGURES = r"(?:\[[^][]*\]|<[^<>]*>|\{[^{}0-9]*\})+\s*\{[^{}]*[0-9][^{}]*\}"
_BRACKETS = regex(r"\\(?:paren\w*|brac\w*|[pb]qty|del|[sc]br|lrp?)")
_TRANSPOSES = regex(r"\\(?:T|tr|tp|tran|trans|transp|transpose)")
_EQUALS = regex(r"\\(?:def|colon)?eqq?(?:def|colon)?")
_GREEK = regex(rf"\\(?:(?P<hat>h|hat)|up|b|bf|bm|v|vec)??(?P<letter>{'|'.join(GREEK)})(?P<after>hat)?")


def read_foreign_macro(cursor: Cursor, typed: str) -> None:
    r"""\b and \vb are taken for the letter b, and \v{1}{2} for a column."""
    if _read_entries(cursor, typed) or _read_sign(cursor, typed) or _read_name(cursor, typed):
        return
    if cursor.follows(_ONLY_DECORATED) or (_DECORATES.fullmatch(typed) and cursor.follows(r"\s*\{")):
        return
    if re.fullmatch(r"\\[bvm]?[A-Za-z]", typed):
        cursor.add("ATOM", Name(typed[-1]))
    elif typed == r"\0":  # the zero vector
        cursor.add("NUMBER", ZERO)
    elif cursor.last.kind in RELATIONS and cursor.consume(_SETTINGS_THEN_FIGURES):
        cursor.add(JUNK, True)
    elif (
        cursor.last.kind in (*ENDS_VALUE, BREAK)
        and not cursor.follows(r"\s*[=^_(+*/]")
        and cursor.takes(Notation.MACROS)
    ):
        cursor.consume(_REMARK)
        cursor.add(ARROW)
    else:
        cursor.add("ATOM", Name(typed))


def _read_entries(cursor: Cursor, typed: str) -> bool:
    r"""A matrix such as \m{\r{1}{2}}{\r{3}{4}}, or a column. That of \colvec may start with its length."""
    if rows := cursor.consume(rf"(?:\{{\s*\\[A-Za-z]+(?:{ENTRY}){{2,}}\s*\}}){{2,}}"):
        cells = (re.findall(ENTRY, row) for row in re.findall(rf"(?:{ENTRY}){{2,}}", rows[0]))
        body = r"\\".join(map("&".join, cells))
        cursor.extend(cursor.inner(rf"\begin{{pmatrix}}{body}\end{{pmatrix}}", rows.start()))
    elif column := cursor.consume(f"(?:{ENTRY}){{2,}}(?![{{])|(?:{_FORMULA}){{3,}}"):
        entries = re.findall(_FORMULA, column[0])
        is_counted = typed == r"\colvec" and entries[0] == f"{{{len(entries) - 1}}}" and len(entries) > 2
        cursor.extend(cursor.inner(f"({', '.join(entries[is_counted:])})", column.start()))
    return bool(rows or column)


def _read_sign(cursor: Cursor, typed: str) -> bool:
    if re.fullmatch(r"(?i)\\(bar|vr|aug|sep)", typed):
        cursor.add("|", "|")
    elif re.fullmatch(r"\\[lr](p|par|paren)", typed) and not _BRACKETS.fullmatch(typed):
        cursor.add("(" if typed[1] == "l" else ")")
    elif re.fullmatch(r"\\(left|right)[A-Z]", typed):  # a bracket around a matrix
        cursor.add("[" if "left" in typed else "]")
    elif _BRACKETS.fullmatch(typed) and cursor.consume(r"\*?(?=\{)"):
        cursor.extend(bracketed(cursor.argument(), cursor.token("(")))
    elif _TRANSPOSES.fullmatch(typed) and (cursor.last.name or cursor.last.kind == ")" or cursor.last.is_matrix):
        cursor.add("MARK", TRANSPOSE)
    elif _EQUALS.fullmatch(typed):
        cursor.add("=", typed)
    else:
        return False
    return True


def _read_name(cursor: Cursor, typed: str) -> bool:
    r"""One that is named for what it prints, as \SSE, \Var, \ybar and \hbeta are."""
    name, known = typed[1:], cursor.context.known
    is_known = name in known and len(name) > 2 and not cursor.follows(r"\{")
    if greek := _GREEK.fullmatch(typed):
        cursor.add("ATOM", Name(greek["letter"] + "hat" * bool(greek["hat"] or greek["after"])))
    elif is_known or name.lower() in spellings.FUNCTION_NAMES or re.fullmatch("[A-Za-z](bar|hat)", name):
        cursor.extend(as_names(cursor.token(WORD, name), known))
    else:
        return False
    return True
