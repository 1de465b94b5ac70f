r"""Numbers as students type them: 1,234.5, 0.8\overline{3}, 2½ and ①."""

from __future__ import annotations

import re
import unicodedata
from decimal import Decimal

from flint import fmpq

from exactreg.errors import LimitError
from exactreg.patterns import regex
from exactreg.reading.formulas.lexer import number_of
from exactreg.reading.homework.formulas import is_whole, with_decimal_commas
from exactreg.reading.homework.scanning.context import Notation, Notations
from exactreg.reading.homework.scanning.cursor import Cursor
from exactreg.reading.homework.tokens import (
    JUNK,
    Token,
    bracketed,
)

# With its thousands set apart, as in 1,234 or 12 500.
_GROUPED = regex(r"(?<![\[,])(?<![^0-9)]\()[1-9][0-9]{0,2}(?:(?:,|\{,\}|\\,| )[0-9]{3})+(?:\.[0-9]+)?(?![0-9])")
# With points between its thousands and a decimal comma, as in 1.754,3.
_WITH_POINTS = regex(r"[1-9][0-9]{0,2}(?:\.[0-9]{3})+(?:,|\{,\})[0-9]+(?![0-9]|\.[0-9])")
# With a decimal comma. In a pair of brackets of its own, as the point (5,2) is, it stays two numbers.
_WITH_COMMA = regex(r"(?:(?<!\()|(?<=[-+*/0-9)·]\()|(?![0-9]+,[0-9]+\)))[0-9]+,[0-9]+")
_SCALE = regex(r"(?:(?P<thousand>[kK]| ?thousand)|M| ?million)(?![\w^_({]| *[-+*/=])")


def read_circled(cursor: Cursor, typed: str) -> None:
    """① is the number of an equation, as (1) is."""
    number = cursor.token("NUMBER", fmpq(int(unicodedata.numeric(typed))))
    cursor.extend(bracketed([number.beside("NUMBER", number.value)], number))


def read_number(cursor: Cursor, typed: str) -> None:
    text = cursor.text
    if (grouped := _GROUPED.match(text, cursor.start)) and cursor.takes(Notation.THOUSANDS):
        cursor.position, typed = grouped.end(), re.sub("[^0-9.]", "", grouped[0])
    pointed = _WITH_POINTS.match(text, cursor.start)
    if pointed and ("{" in pointed[0] or cursor.takes(Notation.DECIMAL_COMMAS)):
        cursor.position, typed = pointed.end(), re.sub("[.{}]", "", pointed[0]).replace(",", ".")
    if (decimal := _WITH_COMMA.match(text, cursor.start)) and cursor.takes(Notation.DECIMAL_COMMAS):
        cursor.position, typed = decimal.end(), decimal[0].replace(",", ".")
    repeating = re.compile(r"\.?\s*\\(?:overline|bar|dot)\s*\{?([0-9]{1,9})\}?").match(text, cursor.position)
    if repeating and "." in typed + repeating[0] and "e" not in typed.lower() and len(typed) < 30:
        whole, _, places = typed.replace("{,}", ".").partition(".")
        tail = fmpq(int(repeating[1]), 10 ** len(repeating[1]) - 1)
        cursor.position = repeating.end()
        cursor.add("NUMBER", (int(whole + places) + tail) / 10 ** len(places))
        return
    # The point of (1., 2.) ends no sentence, and the dots of 4.083... are no gap in a sum.
    if trailing := re.compile(r"\.(?= *[,)\];]| +[-0-9|])|\.\.\.+|…|\s*\\[lc]?dots").match(text, cursor.position):
        cursor.position = trailing.end() if (trailing[0] == ".") != ("." in typed) else cursor.position
    if (scale := _SCALE.match(text, cursor.position)) and "e" not in typed.lower() and cursor.takes(Notation.SCALES):
        cursor.position, typed = scale.end(), f"{typed}e{3 if scale['thousand'] else 6}"
    try:
        cursor.add("NUMBER", number_of(typed.replace("{,}", ".")))
    except LimitError:
        cursor.add(JUNK, True)


def read_vulgar_fraction(cursor: Cursor, typed: str) -> None:
    """A fraction that is one character, such as ½."""
    top, bottom = re.findall("[0-9]+", unicodedata.normalize("NFKC", typed))
    add_fraction(cursor, *([cursor.token("NUMBER", fmpq(int(each)))] for each in (top, bottom)))


def _as_decimal(top: list[Token], bottom: list[Token]) -> list[Token] | None:
    """−52/1000 as −0.052, in brackets."""
    power = str(bottom[0].value) if len(bottom) == 1 else ""
    is_whole_number = [token.kind for token in top] in (["NUMBER"], ["-", "NUMBER"]) and is_whole(top[-1].value)
    if not is_whole_number or not re.fullmatch("10{2,9}", power):
        return None
    return bracketed([*top[:-1], top[-1].turned_into("NUMBER", Decimal(f"{top[-1].value}e{1 - len(power)}"))], top[0])


def add_fraction(cursor: Cursor, top: list[Token], bottom: list[Token]) -> None:
    """A proper fraction just after a whole number makes a mixed number with it: 2½ is 2 + ½."""
    if (decimal := _as_decimal(top, bottom)) and cursor.takes(Notation.HUNDREDTHS):
        cursor.extend(decimal)
        return
    numbers = [token.value for token in (cursor.last, *top, *bottom)]
    is_mixed = len(numbers) == 3 and all(isinstance(each, fmpq) for each in numbers) and numbers[1] < numbers[2]
    is_mixed = is_mixed and not cursor.takes(Notation.PRODUCTS)
    place = cursor.token("FRAC")
    fraction = [place, *bracketed(with_decimal_commas(top), place), *bracketed(with_decimal_commas(bottom), place)]
    if is_mixed and not (cursor.found[1:] and cursor.found[-2].kind in ("^", "/")):
        whole = cursor.found.pop()
        cursor.gap, fraction = whole.gap, bracketed([whole, place.beside("+"), *fraction], place)
    cursor.extend(fraction)


def likely_notations(text: str) -> Notations:
    """Commas set thousands apart if each that stands between digits can, and the decimals have points."""
    groups = re.findall("(?<=[0-9]),([0-9]+)", text) if "," in text else []
    is_likely = groups[1:] and all(len(each) == 3 for each in groups) and re.search(r"[0-9]\.[0-9]", text)
    return frozenset([Notation.THOUSANDS] if is_likely else [])
