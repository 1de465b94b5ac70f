"""LaTeX's commands and groups as tokens. `spellings` lists those that need no code of their own."""

from __future__ import annotations

import re

from flint import fmpq

from exactreg.maths.spelling import GREEK
from exactreg.maths.tree import TRANSPOSE, Name
from exactreg.patterns import regex
from exactreg.reading.homework.markup.macros import argument_at
from exactreg.reading.homework.row_operations import with_own_letter_for_rows
from exactreg.reading.homework.scanning import spellings
from exactreg.reading.homework.scanning.cursor import Cursor
from exactreg.reading.homework.scanning.elementary import with_operations_spelt_out
from exactreg.reading.homework.scanning.environments import environment_at, environment_tokens, shorthand
from exactreg.reading.homework.scanning.foreign_macros import ENTRY, read_foreign_macro
from exactreg.reading.homework.scanning.numerals import add_fraction
from exactreg.reading.homework.scanning.phrases import accented
from exactreg.reading.homework.scanning.scripts import (
    read_underscore,
)
from exactreg.reading.homework.scanning.words import as_names
from exactreg.reading.homework.tokens import (
    ARROW,
    BREAK,
    LABEL,
    LEFT_ARROW,
    NORM,
    REFERENCE,
    RELATIONS,
    SPACE,
    STOP,
    SWAP,
    WIDE,
    WORD,
    Token,
    bracketed,
)

_UNIT = regex(r"\s*(?:[kmc]?[AVWNJKLgms](?:\^\{?-?[0-9]\}?)?[/ ]?){1,3}\s*")
_MINIMISED_OVER = (
    r"\s*(?:\\min)?\s*(?:\\limits)?_(?:\{(?:[^{}]|\{[^{}]*\})*\}|\\?\w+)(?=\s*[^\s=,.])"  # the loss follows
)
_AS_WIDE_AS_QUAD = r"\s*\{(?:[1-9][0-9.]* ?(?:cm|em|in)|0?\.[4-9][0-9]* ?(?:cm|in)|[1-9][0-9][0-9.]* ?(?:pt|mm))\}"
_OPTIONS = r"\s*\[[a-z ]+=[^][]*\](?:\{[^{}]*\})?"  # such as [width=6cm]{logo}
_OPERATIONS_AS_ARGUMENT = r"\s*\{[^{}=&]*[RLFZ]_\{?[1-9][^&]{0,40}?[RLFZ]_\{?[1-9]"
_LENGTH = r"\s*-?[0-9.]+\s*(?:pt|[cme]m|ex|in|mu|px)\s*"
_ROW_SPACING = rf"\*?(?:\s*\[{_LENGTH}\])?"  # such as [2pt]
_OVERLAY = r"<[-+0-9,. ]+>"  # of a slide
_ACCENT_ABOVE = r"\s*\{?\s*(?:(-|\\_)|\\(?:wedge|land|frown|textasciicircum)|\^)\s*\}?\s*(?=\{\s*\\?[A-Za-z])"
_TRANSPOSE_IN_FRONT = r"\s*\^\s*\{?(?:\\(?:mathrm|text|rm) *\{?)?(?:[tT]|\\top)\}*(?:\s|\\[!,])*(?=[A-Z\\])"


def read_group(cursor: Cursor) -> None:
    """A TeX group, which is as if it were not there unless it holds \\over."""
    cursor.position -= 1
    start = cursor.position
    top, over, bottom = re.split(r"(\\over(?![A-Za-z]))|$", text := cursor.raw_argument(), maxsplit=1)
    if not text.strip() and cursor.consume(_TRANSPOSE_IN_FRONT):  # the French {}^tA
        cursor.extend([*cursor.argument(), cursor.token("MARK", TRANSPOSE)])
    elif over and top.count("{") == top.count("}"):
        add_fraction(cursor, cursor.inner(top, start), cursor.inner(bottom, start))
    else:
        cursor.extend(cursor.inner(text, start, cursor.in_maths))


def read_command(cursor: Cursor, typed: str) -> None:
    """Those that lay out the text are dealt with here, and the rest draw maths."""
    typed = spellings.SYNONYMS.get(typed, typed)
    name = typed[1:]
    if typed in spellings.OVERLAID:
        cursor.consume(_OVERLAY)
    if typed in (*spellings.HEADINGS, *spellings.DROPPED, r"\operatorname"):
        cursor.consume(r"\*")
    if typed in ("\\\\", r"\cr", r"\tabularnewline"):
        cursor.consume(_ROW_SPACING)
        cursor.add(BREAK, "\\\\")
    elif name == "begin":
        _environment(cursor)
    elif name == "end" or typed in spellings.HEADINGS:
        title = cursor.raw_argument()
        cursor.add(STOP)
        cursor.extend(cursor.inner(title, cursor.position - len(title), False) if "$" in title else [])
    elif typed in spellings.SILENT:
        if name in ("left", "right"):
            cursor.consume(r"\.")
        elif name == "," and cursor.last.kind == ",":
            cursor.gap = max(cursor.gap, SPACE)
    elif typed in spellings.LENGTHS:
        cursor.consume(rf"\s*=?(?:{_LENGTH}|\{{{_LENGTH}\}})")
        cursor.gap = max(cursor.gap, SPACE)
    elif name in ("eqno", "leqno"):
        cursor.consume(r"\s*\{?\([^()]{1,9}\)\}?")
    elif typed in spellings.SPACES or typed == "\\\n":
        cursor.gap = WIDE
    elif typed in spellings.FRACTIONS:
        add_fraction(cursor, cursor.argument(), cursor.argument())
    elif name == "vert" and cursor.consume(r"\s*\\vert(?![A-Za-z])"):
        cursor.add(NORM)
    elif typed in spellings.KINDS:
        cursor.add(spellings.KINDS[typed], typed)
        if name == "item":
            cursor.option()
    elif name == "hspace" and cursor.consume(_AS_WIDE_AS_QUAD):
        cursor.add(BREAK, typed)
    elif name in ("tag", "label"):
        cursor.context.note_label(cursor.raw_argument(), cursor.token(STOP).line)
    elif name in ("ref", "eqref"):
        cursor.add(REFERENCE, cursor.raw_argument().strip())
    elif typed in spellings.DROPPED:
        cursor.option()
        for _ in range(spellings.DROPPED[typed]):
            cursor.raw_argument()
        cursor.gap = WIDE if name == "hspace" or (name in ("phantom", "hphantom") and not cursor.gap) else cursor.gap
    elif name == "verb" and (quoted := cursor.consume(r"(\S)(.*?)\1")):
        cursor.extend([cursor.token(BREAK), *cursor.inner(quoted[2], quoted.start(2), False), cursor.token(BREAK)])
    elif name == "_":
        read_underscore(cursor)
    else:
        _draw_maths(cursor, typed, name)


def _draw_maths(cursor: Cursor, typed: str, name: str) -> None:
    if name in ("mathrm", "text") and _is_unit_next(cursor):
        cursor.add(WORD, cursor.raw_argument())
    elif name == "vv" and cursor.follows(f"(?:{ENTRY}){{2}}"):
        read_foreign_macro(cursor, typed)  # a column of two, and not the arrow of the esvect package
    elif name in ("vec", "vv", "mathds", "mathbb") and cursor.consume(r"\s*(?:1(?![0-9])|\{1\})"):
        cursor.add("ATOM", Name("ones"))
    elif typed in spellings.WRAPPERS:
        if name in ("mathmakebox", "smash", "bbox", "num"):
            cursor.option()
        cursor.extend(cursor.argument(cursor.in_maths or not cursor.context.latex))
    elif typed in spellings.TEXT_WRAPPERS:
        cursor.option()
        cursor.extend(cursor.argument(in_maths=False))
    elif typed in spellings.ACCENTS:
        _accent(cursor, spellings.ACCENTS[typed])
    elif name in ("mathchoice", "cancelto"):  # four ways to draw a thing, or a result and what it replaces
        cursor.extend(cursor.argument())
        for _ in range(3 if name == "mathchoice" else 1):
            cursor.raw_argument()
    elif name == "prescript" and cursor.consume(r"\{[tT]\}\{\}"):
        cursor.extend([*cursor.argument(), cursor.token("MARK", TRANSPOSE)])
    elif name == "genfrac" and cursor.consume(r"\{\}\{\}\{[^{}]*\}\{?[0-3]?\}?"):
        add_fraction(cursor, cursor.argument(), cursor.argument())
    elif name in ("overset", "stackrel") and (above := cursor.consume(_ACCENT_ABOVE)):
        _accent(cursor, "bar" if above[1] else "hat")
    elif name == "sqrt":
        order, place = cursor.option(), cursor.token("FUNC", "sqrt")
        inside = bracketed(cursor.argument(), place)
        one_over = [place.beside("NUMBER", fmpq(1)), place.beside("/"), *order]
        cursor.extend([*inside, place.beside("^"), *bracketed(one_over, place)] if order else [place, *inside])
    elif name in ("underbrace", "overbrace"):
        _braced(cursor)
    elif name in ("overset", "underset", "stackrel"):
        _labelled(cursor, cursor.argument(), cursor.argument())
    elif re.fullmatch("x(long)?([rR]ight|[lL]eftright|left)arrow|xmapsto|xlongequal|grstep", name):
        below, place = cursor.option(), cursor.token(BREAK)
        _labelled(cursor, [*cursor.argument(), place, *below], [place.beside("=" if "equal" in name else ARROW)])
    elif re.fullmatch("arg|(arg)?min", name) and cursor.consume(_MINIMISED_OVER):
        cursor.extend([place := cursor.token(STOP), place.beside("ATOM", Name("E")), place.beside("=")])
    elif (
        name == "mathbb"
        and cursor.last.kind == "+"
        and cursor.consume(r"\s*\{?R\}?\s*(?:\\cdot)?(?=\s*(?:\(|\\left|\\begin))")
    ):
        cursor.add("FUNC", "span")  # (1, 0) + ℝ(2, 1)
    elif name == "mathbb" and cursor.follows(r"\s*\{?(?:[ABUWXY]|-?[0-9])"):  # no set has such a name
        cursor.extend(cursor.argument())
    elif name == "mathbb":
        cursor.add(WORD, "ℝ" if "R" in cursor.raw_argument() else "set")
    elif name in ("norma", "norme", "Norm") and cursor.follows(r"\{"):
        _draw_maths(cursor, typed, "norm")
    elif name in ("norm", "abs") or (name in ("transpose", "inv") and cursor.follows(r"\{")):  # as is usual
        cursor.extend([place := cursor.token("FUNC", name), *bracketed(cursor.argument(), place)])
    elif rewritten := shorthand(name, cursor.text, cursor.position):
        cursor.extend(cursor.inner(rewritten[0], cursor.position))
        cursor.position = rewritten[1]
    elif name in (*GREEK, *spellings.LETTER_VARIANTS, *spellings.FUNCTION_NAMES):
        cursor.extend(as_names(cursor.token(WORD, spellings.LETTER_VARIANTS.get(name, name)), ()))
    elif name in ("dim", "ker"):  # LaTeX's own, so they draw nothing else
        cursor.add("ATOM", Name(typed))
    elif re.search("[aA]rrow|harpoon", name):
        cursor.add(ARROW)
    elif name in ("emptyset", "varnothing", "R"):
        cursor.add(WORD, "ℝ" if name == "R" else "∅")
    elif cursor.in_maths and name.isalpha() and cursor.follows(_OPERATIONS_AS_ARGUMENT):
        _labelled(cursor, cursor.argument(), [cursor.token(ARROW)])
    elif cursor.in_maths and (name.isalpha() or name == "0"):
        read_foreign_macro(cursor, typed)
    else:
        cursor.consume(_OPTIONS if name.isalpha() else "")
        cursor.add(WORD if name in "$&#" else STOP, typed)


def _is_unit_next(cursor: Cursor) -> bool:
    r"""Whether the argument is set off from a number as a unit is: 2.5\,\mathrm{V}."""
    is_set_off = cursor.text.endswith((r"\,", "\\ ", "~", r"\;"), 0, cursor.start)
    argument = argument_at(cursor.text, cursor.position)[0]
    is_unit = argument.strip() == "psi" or (is_set_off and bool(_UNIT.fullmatch(argument)))
    return is_unit and cursor.last.kind in ("NUMBER", ")")


def _accent(cursor: Cursor, accent: str) -> None:
    """Over one name it is a part of that name. A bar over a formula is its mean."""
    inside = cursor.argument()
    if len(inside) == 1 and inside[0].name:
        inside[0].value = Name(accented(inside[0].name, accent))
    elif accent == "bar":
        mean = cursor.token("FUNC", "mean")
        inside = [mean, *bracketed(inside, mean)]
    cursor.extend(inside)


def _braced(cursor: Cursor) -> None:
    """\\underbrace{…}_{A} also says that A is what the brace holds."""
    inside, place = cursor.argument(), cursor.token(LABEL)
    if cursor.consume(r"\s*[_^]"):
        label = [token for token in cursor.argument() if token.kind not in (*RELATIONS, LEFT_ARROW)]
        if label and all(token.kind != WORD for token in label):
            cursor.add(LABEL, [*label, place.beside("="), *inside])
    cursor.extend(inside)


def _labelled(cursor: Cursor, label: list[Token], base: list[Token]) -> None:
    """Over an arrow, a label may hold row operations. Over anything else it is a remark."""
    if base and base[0].kind in (ARROW, SWAP):
        place = cursor.token(BREAK)
        label = with_own_letter_for_rows(with_operations_spelt_out(label, cursor), is_note=True)
        cursor.extend([place.beside(STOP), *label, place.beside(STOP), *base])
    else:
        cursor.extend(base)


def _environment(cursor: Cursor) -> None:
    name, body, start, cursor.position = environment_at(cursor.text, cursor.position)
    is_maths = cursor.in_maths or not re.search("tabular|table", name)

    def cell(text: str, offset: int) -> list[Token]:
        text = f"{{{text}}}" if re.search(r"\\over(?![A-Za-z])", text) else text  # a cell is a group to TeX
        return cursor.inner(text, start + offset, is_maths and "tabular" not in name)

    before = cursor.text[max(cursor.start - 30, 0) : cursor.start]
    cursor.extend(environment_tokens(name, body, cell, cursor.token(STOP), before, cursor.context.known))
