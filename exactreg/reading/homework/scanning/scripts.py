"""Subscripts, superscripts and accents, most of which become a part of the name before them."""

from __future__ import annotations

import re

from exactreg.maths.spelling import GREEK, GREEK_NAMES, SUBSCRIPTS, SUPERSCRIPTS
from exactreg.maths.tree import PLUS, TRANSPOSE, Name
from exactreg.patterns import regex
from exactreg.reading.homework.scanning import spellings
from exactreg.reading.homework.scanning.cursor import Cursor
from exactreg.reading.homework.scanning.phrases import accented
from exactreg.reading.homework.scanning.words import as_names
from exactreg.reading.homework.tokens import (
    ARROW,
    JUNK,
    NABLA,
    NORM,
    PARTIAL,
    SIGMA,
    TIGHT,
    WORD,
    bracketed,
)

_RAISED = str.maketrans({raised: plain for plain, raised in SUPERSCRIPTS.items()} | {"ⁱ": "i"})
_LOWERED = str.maketrans({lowered: plain for plain, lowered in SUBSCRIPTS.items()} | {"ₓ": "x"})
_DECORATION = regex(r"\\(?:math|text|bold)\w*|\\(?:rm|bf|it|sf|left|right|operatorname|[,!; ])|[{}\s\\]")
_PLAIN_SCRIPT = regex(r"\{[^{}]*\}|[0-9]+|[^\W\d_]+")
_PLAIN_MARK = regex(r"\s*(?:[T⊤]|t(?![A-Za-z])|[+*](?![0-9])|\(\s*[0-9ikn]+\s*\))")
_LOSSES = ("S", "F", "Q", "E", "J", "L")
_VARIABLE_BELOW = r"(?:_\{?|\()([abcmk](?:_[0-9])?|\\(?:alpha|beta)(?:_[0-9])?)[})]?(?=\s*=)"
_MARKS = {
    **dict.fromkeys(("T", "t", "top", "intercal", "prime", "⊤", "tr", "tran", "trans", "transp", "intop"), TRANSPOSE),
    **dict.fromkeys(("+", "dagger", "dag", "†"), PLUS),
}


def add_subscript(cursor: Cursor, script: str) -> None:
    """It becomes a part of the name before it. After ∂ it is the variable, and after a bracket it picks an entry."""
    last, script = cursor.last, _DECORATION.sub("", script.translate(str.maketrans(GREEK_NAMES)))
    point = re.fullmatch(r"[xXt]=(-?[0-9.]{1,20})", script)
    if point and (last.name or (last.kind == "|" and cursor.found[1:] and cursor.found[-2].name)):  # ŷ|ₓ₌₆ is ŷ(6)
        cursor.found[len(cursor.found) - (last.kind == "|") :] = cursor.inner(f"({point[1]})", cursor.start)
    elif last.name and script in ("hat", "bar", "mean", "avg"):
        cursor.rename(lambda name: accented(name, "hat" if script == "hat" else "bar"))
    elif last.name:
        cursor.rename(lambda name: re.sub(r"(\^.*)?$", lambda mark: f"_{script}{mark[0]}", name, count=1))
    elif last.kind == "FUNC" and last.value + script in spellings.FUNCTION_NAMES:
        last.value += script
    elif last.kind == PARTIAL:
        cursor.extend([cursor.token("ATOM", Name("E")), cursor.token("/"), cursor.token(PARTIAL)])
        cursor.extend(as_names(cursor.token(WORD, script or "x"), ()))
    elif last.kind == NABLA and script.isdecimal():
        cursor.found[-1] = last.turned_into("ATOM", Name(f"grad_{script}"))
    elif last.kind == ")" and script.replace(",", "").isalnum():
        cursor.add("ATOM", Name(f"entry_{script}"))
    elif [token.kind for token in cursor.found[-2:]] == ["^", ")"]:
        cursor.add(JUNK)


def _add_superscript(cursor: Cursor, script: str, start: int) -> None:
    """A power, a transpose, or a part of a name, as in w* and w^(2). The script begins at `start` in the text."""
    bare, last = _DECORATION.sub("", script), cursor.last
    if last.kind == ARROW:  # the number of a step
        return
    if last.kind == SIGMA and bare.replace("−", "-") not in ("-1", "+", "dagger", "†"):
        return
    if last.kind == SIGMA:  # no sum runs up to −1, so this is the matrix of singular values
        last.kind, last.value = "ATOM", Name("Sigma")
    if bare in _MARKS and (last.name, bare) != ("e", "t"):
        cursor.add("MARK", _MARKS[bare])
    elif bare in ("*", "ast", "H") and last.name in ("A", "Q", "X", "U", "V") and cursor.follows(r"\s*[A-Za-z\\]"):
        cursor.add("MARK", TRANSPOSE)
    elif last.name and bare in ("*", "ast", "star", "∗"):
        cursor.rename(lambda name: accented(name, "hat"))
    elif last.name and re.fullmatch(r"\([a-z]([-+]1)?\)", bare):
        cursor.rename(lambda name: f"{name}_{bare[1:-1]}")
    elif last.name and re.fullmatch(r"\([0-9]{1,6}\)", bare):
        cursor.rename(lambda name: f"{name}^{bare}")
    elif last.name and re.fullmatch(r"\(?[A-Za-z]{2,}\)?", bare) and bare not in GREEK:
        pass  # a label, as in w^{new}
    elif cursor.follows(r"\s*_") and last.name:  # x^2_i
        cursor.position = cursor.text.index("_", cursor.position) + 1
        add_subscript(cursor, cursor.raw_argument())
        _add_superscript(cursor, script, start)
    else:
        cursor.add("^")
        cursor.extend(bracketed(cursor.inner(script, start), cursor.token("^")))


def read_raised(cursor: Cursor, typed: str) -> None:
    _add_superscript(cursor, typed.translate(_RAISED), cursor.position)


def read_lowered(cursor: Cursor, typed: str) -> None:
    add_subscript(cursor, typed.translate(_LOWERED))


def read_caret(cursor: Cursor) -> None:
    start, plain = cursor.position, _PLAIN_MARK.match(cursor.text, cursor.position)
    if cursor.last.name and cursor.follows(r"\s*[=≈]"):  # x^ = … is a hat
        cursor.rename(lambda name: accented(name, "hat"))
    elif cursor.follows(r"\s*[{\\]") or (cursor.in_maths and not cursor.follows(r"\s*[-(]|[0-9]{2}")):
        _add_superscript(cursor, cursor.raw_argument(), start)
    elif plain and (
        "(" not in plain[0] or re.match(r"w|beta|theta|[AbJE]$|.*_i$", cursor.last.name) or "i" in plain[0]
    ):
        cursor.position = plain.end()
        _add_superscript(cursor, plain[0], start)
    elif cursor.last.kind != SIGMA:
        cursor.add("^")
    else:
        cursor.raw_argument()


def read_underscore(cursor: Cursor) -> None:
    plain = _PLAIN_SCRIPT.match(cursor.text, cursor.position)
    if cursor.in_maths and not cursor.follows("[0-9]{2}"):
        script = cursor.raw_argument()
        add_subscript(
            cursor, cursor.raw_argument() if script.strip() in spellings.WRAPPERS | spellings.TEXT_WRAPPERS else script
        )
    elif cursor.follows(r"\\"):
        add_subscript(cursor, cursor.raw_argument())
    elif plain and cursor.gap == TIGHT and cursor.last.kind in ("ATOM", "FUNC", SIGMA, NORM, NABLA):
        cursor.position = plain.end()
        add_subscript(cursor, plain[0])


def read_prime(cursor: Cursor, typed: str) -> None:
    """A prime, a ᵀ or a dagger. S′ₐ is ∂S/∂a."""
    if typed == "'" and cursor.last.name in _LOSSES and (variable := cursor.consume(_VARIABLE_BELOW)):
        loss = cursor.found.pop()
        cursor.gap = loss.gap
        cursor.extend(cursor.inner(rf"\frac{{\partial {loss.name}}}{{\partial {variable[1]}}}", variable.start()))
        return
    is_prime = (
        typed == "'"
        and cursor.last.name[:1].islower()
        and not cursor.follows(r"\s*(?:[A-Za-z(\[*]|\\(?!Vert|rVert|right|\|))")
    )
    if is_prime and cursor.gap == TIGHT:  # q' is another vector than q, while r'r is a product
        cursor.rename(lambda name: f"{name}'")
    elif cursor.gap == TIGHT and cursor.last.kind in ("ATOM", ")", "]", "MARK"):
        cursor.add("MARK", PLUS if typed == "†" else TRANSPOSE)
