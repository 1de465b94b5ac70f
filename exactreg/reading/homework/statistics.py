"""Turning the phrases of statistics into plain claims, so that "95% CI for b1: 0.82 ± 0.30" reads as name = pair.

Each step finds a pattern in the tokens as they are spelt, and puts other tokens in the place of those that it covers.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from exactreg.maths.tree import Name
from exactreg.patterns import regex
from exactreg.reading.homework.margins import pair_of, with_margins_as_pairs
from exactreg.reading.homework.statistics_labels import (
    COEFFICIENT,
    COMPARED,
    FIRM,
    FREEDOM,
    NAME,
    NUMBER,
    Kind,
    label_of,
    may_hold_labels,
)
from exactreg.reading.homework.tokens import (
    BREAK,
    COMPARISON,
    STOP,
    TABLE,
    TIGHT,
    WORD,
    Token,
)

BELOW, ABOVE = " <", " >"  # these end the name of a p-value that is only bounded
HYPOTHESIS = "hypothesis "  # and this starts that of a hypothesis
_SIGNS = {
    "pm": "±",
    "mp": "±",
    "∓": "±",
    "le": "≤",
    "leq": "≤",
    "lt": "<",
    "<=": "≤",
    "ge": "≥",
    "geq": "≥",
    "gt": ">",
    ">=": "≥",
}
_SIGNED = rf"(?:- ?)?{NUMBER}"
_LABEL = regex(rf"(?<![\w^])(?:{'|'.join(FIRM.values())})(?!\w)")
_LINK = regex(
    r"(?:,? ?(?::|=|≈|\b(?:is|are|was|equals|of|lies|falls|runs|will be|given by|about|approximately|then|in)\b))*"
    r" ?(?:± ?)?"
)
_VALUE = regex(rf"-? ?(?:[0-9(\[▦]|sqrt|FRAC)|{NAME}(?:\([^()]*\))? ?±")
_RANGE = regex(rf"\n? ?(?:(?:between|from) )?(?P<low>{_SIGNED}) (?:and|to) (?P<high>{_SIGNED})")
_BOUNDED = regex(rf"(?<![\w.])(?P<low>{_SIGNED}) ?[<≤] ?(?P<name>{COEFFICIENT}) ?[<≤] ?(?P<high>{_SIGNED})")
_P_BOUND = regex(
    rf"(?<![\w<≤>≥])(?<![<≤>≥] )(?P<name>{FIRM[Kind.P]}|p) ?"
    r"(?P<sign>[<≤>≥]|is (?:(?:less|smaller|greater|larger) than|below|above)) ?(?=0\.)"
)
_P_BETWEEN = regex(rf"(?<![\w.])(?P<low>0\.[0-9]+) ?[<≤] ?(?P<name>{FIRM[Kind.P]}|p) ?[<≤] ?(?P<high>0\.[0-9]+)")
# With three digits it is a result, and no threshold such as 0.05.
_RESULT = r"(?:- ?)?(?=(?:0\.0*)?[1-9](?:\.?[0-9]){2})[0-9]+\.[0-9]+"
_ENDS = r"(?![\w(^]|\.[0-9]| ?[-+*/^=≈])"
_COMPARED_AFTER = regex(rf"[<≤>≥] ?(?P<figure>{_RESULT}){_ENDS}")
_COMPARED_BEFORE = regex(rf"(?:(?<=[A-Za-z,:] )|(?<=\n)|^)(?P<figure>{_RESULT})(?= ?[<≤>≥])")
_FREEDOM = regex(r"(?<!\w)(?:on|with) (?:(?P<top>[0-9]+) and )?(?P<figure>[0-9]+) (?:degrees? of freedom|df|DF)(?!\w)")
_PROBABILITY = regex(r"(?<![A-Za-z])(?:Pr?|Prob) ?\((?:[^()\n]|\([^()\n]*\))*[<≤>≥](?:[^()\n]|\([^()\n]*\))*\)")
_DOUBTING = "(?i:test|testing|reject|accept|against|versus|vs|null|alternative|hypothesis)"
_STATED_HYPOTHESIS = regex(
    rf"(?<!\w)(?:{FIRM[Kind.HYPOTHESIS]}|H_?[0o](?:,| ?=)?|{_DOUBTING})(?: ?:| is| that| whether)* ?"
    rf"(?:the )?(?:true )?{NAME}(?: ?= ?(?:{NAME}|…))* ?(?:=|[≠<>]|is) ?{_SIGNED}(?![\w.]*[/*(]|\.[0-9])"
)
_TEST = regex(r"(?<!\w)(?:H_?[0o](?!\w)|[tF]\|? ?[=≈][^\n<>≤≥]{1,60}[<>≤≥] ?-?[0-9])")
_WITH_FREEDOM = regex(r"(?<!\w)t\*?\([0-9]+\)(?= ?[=≈])")


def sign_of(comparison: Token) -> str:
    """≤, however it was typed."""
    sign = str(comparison.value).lstrip("\\")
    return _SIGNS.get(sign, "≠" if sign in ("ne", "neq", "!=") else sign)


def _spelling(token: Token) -> str:
    if token.kind in (WORD, "FUNC", "NUMBER"):
        return str(token.value)
    if token.kind == COMPARISON:
        return sign_of(token)
    if token.kind in (BREAK, STOP):
        return "\n" if token.value else "." if token.kind == STOP else ""
    return token.name or ("▦" if token.kind == "ATOM" else token.kind)


class _Spelt:
    """The tokens as one text, in which each has its place. The edges of marked-up maths do not show."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self._starting: dict[int, int] = {}
        self._ending: dict[int, int] = {}
        parts, length, is_apart = [], 0, False
        for index, token in enumerate(tokens):
            is_apart |= token.gap != TIGHT
            if spelling := _spelling(token):
                parts.append(" " * (is_apart and spelling not in ("\n", ":")) + spelling)
                length, is_apart = length + len(parts[-1]), False
                self._starting[length - len(spelling)], self._ending[length] = index, index + 1
        self.text = "".join(parts)

    def span(self, start: int, end: int) -> range | None:
        """The positions of the tokens that are spelt between two places, unless that would cut one."""
        end -= self.text[end - 1 : end] == " "
        is_whole = start in self._starting and end in self._ending
        return range(self._starting[start], self._ending[end]) if is_whole else None

    def group(self, found: re.Match[str], name: str) -> list[Token]:
        return [self.tokens[index] for index in self.span(*found.span(name)) or ()]


_Rewrite = Callable[[_Spelt, re.Match[str], Token], tuple[list[Token], int]]


def _rewritten(spelt: _Spelt, pattern: re.Pattern[str], rewrite: _Rewrite) -> _Spelt:
    """`rewrite` takes a match and its first token. It gives the new tokens, and where in the text the old ones end."""
    tokens: list[Token] = []
    done = 0
    for found in pattern.finditer(spelt.text):
        if (own := spelt.span(*found.span())) and own.start >= done:
            new, end = rewrite(spelt, found, spelt.tokens[own.start])
            if new and (covered := spelt.span(found.start(), end)):
                tokens += [*spelt.tokens[done : own.start], *new]
                done = covered.stop
    return _Spelt([*tokens, *spelt.tokens[done:]]) if done else spelt


def _named(place: Token, name: str) -> Token:
    return place.turned_into("ATOM", Name(name))


def _one_name(spelt: _Spelt, found: re.Match[str], place: Token) -> tuple[list[Token], int]:
    return [_named(place, found[0])], found.end()


def _hypothesis(spelt: _Spelt, found: re.Match[str], place: Token) -> tuple[list[Token], int]:
    """H₀: β₁ = 0 claims nothing about the estimate, so it becomes a name that stands alone."""
    if not re.search(rf"(?<!\w){COEFFICIENT}(?!\w)", found[0]):  # as in "against t = 2.447"
        return [], 0
    return [place.beside(";"), _named(place, HYPOTHESIS + found[0]), place.beside(";")], found.end()


def _probability(spelt: _Spelt, found: re.Match[str], place: Token) -> tuple[list[Token], int]:
    """P(T > 6.7) is a general name for a tail."""
    return [_named(place, "P")], found.end()


def _bounded(spelt: _Spelt, found: re.Match[str], place: Token) -> tuple[list[Token], int]:
    """0.52 < β₁ < 1.12, but not 0 < b < 1."""
    if "." not in found["low"] + found["high"]:
        return [], 0
    ends = pair_of(spelt.group(found, "low"), spelt.group(found, "high"), place)
    return [place.beside(";"), _named(place, f"CI for {found['name']}"), place.beside("="), *ends], found.end()


def _p_bound(spelt: _Spelt, found: re.Match[str], place: Token) -> tuple[list[Token], int]:
    is_below = re.search("[<≤]|less|smaller|below", found["sign"])
    return [_named(place, found["name"] + (BELOW if is_below else ABOVE)), place.beside("=")], found.end()


def _claims(place: Token, *named: tuple[str, Sequence[Token]]) -> list[Token]:
    """name = figures for each pair, set apart from the rest of the sentence."""
    claims = (
        [_named(place, name), place.beside("="), *figures, place.beside(";")] for name, figures in named if figures
    )
    return [place.beside(";"), *(token for claim in claims for token in claim)]


def _p_between(spelt: _Spelt, found: re.Match[str], place: Token) -> tuple[list[Token], int]:
    """0.01 < p < 0.02, as a printed table gives it."""
    low, high = spelt.group(found, "low"), spelt.group(found, "high")
    return _claims(place, (found["name"] + ABOVE, low), (found["name"] + BELOW, high)), found.end()


def _compared(spelt: _Spelt, found: re.Match[str], place: Token) -> tuple[list[Token], int]:
    """The 4.303 of t = 2.14 < 4.303."""
    return _claims(place, (COMPARED, spelt.group(found, "figure"))), found.end()


def _freedom(spelt: _Spelt, found: re.Match[str], place: Token) -> tuple[list[Token], int]:
    """ "on 1 and 5 degrees of freedom"."""
    counts = (spelt.group(found, each) for each in ("top", "figure") if found[each])
    return _claims(place, *((FREEDOM, each) for each in counts)), found.end()


def _label(spelt: _Spelt, found: re.Match[str], place: Token) -> tuple[list[Token], int]:
    """The label as one name. A colon or a word such as "is" before its value becomes an equals sign."""
    label, link = label_of(found[0]), _LINK.match(spelt.text, found.end())
    assert link
    if label is None or label.kind is Kind.HYPOTHESIS or spelt.text[found.end() :].startswith((BELOW, ABOVE)):
        return [], 0
    name = [place.beside(";"), _named(place, found[0])] if label.kind is Kind.INTERVAL else [_named(place, found[0])]
    if label.kind is Kind.INTERVAL and (ends := _RANGE.match(spelt.text, link.end())):
        return [
            *name,
            place.beside("="),
            *pair_of(spelt.group(ends, "low"), spelt.group(ends, "high"), place),
        ], ends.end()
    is_linked = bool(link[0].strip()) or (label.kind is Kind.INTERVAL and spelt.text[link.end() :][:1] in "([▦")
    if is_linked and _VALUE.match(spelt.text, link.end()):
        return [*name, place.beside("≈" if "≈" in link[0] else "=")], link.end()
    return name, found.end()


def _with_bounds_named(table: Token) -> Token:
    """In a table, <0.001 is a p-value."""

    def cell(tokens: list[Token]) -> list[Token]:
        is_bound = [_spelling(token) if token.kind == COMPARISON else token.kind for token in tokens] == ["<", "NUMBER"]
        return [_named(tokens[0], "p" + BELOW), tokens[0].beside("="), tokens[1]] if is_bound else tokens

    return table.turned_into(TABLE, [list(map(cell, row)) for row in table.value])


def with_statistics(stream: Sequence[Token]) -> list[Token]:
    stream = [_with_bounds_named(token) if token.kind == TABLE else token for token in stream]
    spelt = _Spelt(stream)
    is_inference = may_hold_labels(spelt.text) and any(
        each.search(spelt.text) for each in (_LABEL, _P_BOUND, _P_BETWEEN, _PROBABILITY, _TEST, _FREEDOM)
    )
    steps: list[tuple[re.Pattern[str], _Rewrite]] = [(_BOUNDED, _bounded)] if re.search("[<≤]", spelt.text) else []
    if is_inference:
        steps += [(_STATED_HYPOTHESIS, _hypothesis), (_PROBABILITY, _probability)]
        steps += [(_P_BETWEEN, _p_between), (_P_BOUND, _p_bound), (_LABEL, _label), (_WITH_FREEDOM, _one_name)]
        steps += [(_COMPARED_BEFORE, _compared), (_COMPARED_AFTER, _compared), (_FREEDOM, _freedom)]
    for pattern, rewrite in steps:
        spelt = _rewritten(spelt, pattern, rewrite)
    return list(with_margins_as_pairs(spelt.tokens, is_inference) if "±" in spelt.text else spelt.tokens)
