"""Row operations in English words, such as "subtract 3 times row 1 from row 2", rewritten as R2 <- R2 - 3R1."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from flint import fmpq

from exactreg.maths.tree import Name
from exactreg.patterns import regex
from exactreg.reading.homework.row_operations import row_index
from exactreg.reading.homework.tokens import BREAK, LEFT_ARROW, SWAP, WORD, Token, bracketed

# A sentence is matched as a string with one character for each token: R is a row, and n is a part of a number.
_LETTERS = {
    word: letter
    for letter, words in {
        "a": "add adding",
        "s": "subtract subtracting",
        "m": "multiply multiplying scale scaling",
        "d": "divide dividing",
        "x": "swap swapping interchange interchanging exchange exchanging switch switching",
        "t": "to",
        "f": "from",
        "b": "by",
        "*": "times",
        "&": "and with",
        "i": "it",
        "r": "replace replacing",
        "+": "plus",
        "~": "minus",
    }.items()
    for word in words.split()
}
_PHRASES = regex(
    r"(?:a|(?P<minus>s))(?P<factor>n*?)\*?(?P<source>R)(?(minus)f|t)(?P<target>R)(?![n*R])"
    r"|(?<=[ft]R)&(?P<next_factor>n*?)\*?(?P<next_source>R)(?:(?P<next_minus>f)|t)(?P<next_target>R)(?![n*R])"
    r"|m(?P<multiple>R)b(?P<multiplier>n+)&(?:ai?t|(?P<less>si?f))(?P<changed>R)"
    r"|(?:m|(?P<divide>d))(?P<scaled>R)b(?P<scale>n+)(?![*R]|&[as][itf?]|,[as]|&\?)"
    r"|x(?P<first>R)&(?P<second>R)"
    r"|r(?P<replaced>R)[b&]R(?:\+|(?P<reduced>~))(?P<times>n*)\*?(?P<other>R)(?![n*R+~])"
)
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5}
_ENDINGS = ("st", "nd", "rd", "th")
_MULTIPLES = {word: k for k, word in enumerate("two three four five six seven eight nine ten".split(), 2)}
_PARTS_OF_NUMBERS = ("NUMBER", "-", "/", "FRAC", "(", ")")


def with_worded_operations(sentence: Sequence[Token]) -> Sequence[Token]:
    if not any(
        token.kind == WORD and _LETTERS.get(token.value.lower(), "") in ("a", "s", "m", "d", "x", "r")
        for token in sentence
    ):
        return sentence
    spans = list(_plainly(sentence))
    tokens, found = [token for token, _, _ in spans], list(sentence)
    for phrase in reversed(list(_PHRASES.finditer("".join(map(_letter, tokens))))):
        place = tokens[phrase.start()].beside(";")
        if operation := _operation(phrase, tokens):
            found[spans[phrase.start()][1] : spans[phrase.end() - 1][2]] = [place, *operation, place]
    return found


def _plainly(sentence: Sequence[Token]) -> Iterator[tuple[Token, int, int]]:
    """The tokens that matter, each with the span that it stands for. "The first row" is R₁, and "twice" is 2."""
    kept = [(index, token) for index, token in enumerate(sentence) if token.kind != BREAK and token.value != "the"]
    words = [token.value.lower() if token.kind == WORD else "" for _, token in kept] + [""] * 3
    skipped = 0
    for k, (index, token) in enumerate(kept):
        if k < skipped:
            continue
        if words[k] in _ORDINALS and words[k + 1] in ("row", "equation"):
            skipped = k + 2
            yield _row(token, _ORDINALS[words[k]]), index, kept[k + 1][0] + 1
        elif token.kind == "NUMBER" and words[k + 1] in _ENDINGS and words[k + 2] in ("row", "equation"):
            skipped = k + 3
            yield _row(token, token.value), index, kept[k + 2][0] + 1
        elif words[k] in _ORDINALS and words[k - 1] in ("to", "from") and words[k + 1] in ("", "and", "to"):
            yield _row(token, _ORDINALS[words[k]]), index, index + 1  # "… to the second"
        elif words[k] in _MULTIPLES and words[k + 1] == "times":
            yield token.turned_into("NUMBER", fmpq(_MULTIPLES[words[k]])), index, index + 1
        elif (
            words[k] == "rows"
            and words[k + 2] == "and"
            and [each.kind for _, each in kept[k + 1 : k + 4 : 2]] == ["NUMBER"] * 2
        ):
            skipped = k + 4
            for at, each in kept[k + 1 : k + 4]:
                yield each if each.kind == WORD else _row(each, each.value), at, at + 1
        else:
            yield token.turned_into("NUMBER", fmpq(2)) if words[k] == "twice" else token, index, index + 1


def _row(place: Token, number: object) -> Token:
    return place.turned_into("ATOM", Name(f"R_{number}"))


def _letter(token: Token) -> str:
    if token.kind == WORD:
        return _LETTERS.get(token.value.lower(), "?")
    if token.name[:2] in ("R_", "r_") and row_index(token.name) is not None:
        return "R"
    return "n" if token.kind in _PARTS_OF_NUMBERS else token.kind if token.kind in ("*", ",") else "?"


def _operation(phrase: re.Match[str], tokens: Sequence[Token]) -> list[Token]:
    place = tokens[phrase.start()]

    def part(group: str) -> list[Token]:
        return [place.beside(token.kind, token.value) for token in tokens[phrase.start(group) : phrase.end(group)]]

    def adding(target: str, factor: str, source: str, subtracts: object) -> list[Token]:
        is_sign = [token.kind for token in part(factor)] == ["-"]
        times = (
            bracketed([*part(factor), *[place.beside("NUMBER", fmpq(1))] * is_sign], place) if phrase[factor] else []
        )
        sign = place.beside("-" if subtracts else "+")
        return [*part(target), place.beside(LEFT_ARROW), *part(target), sign, *times, *part(source)]

    if phrase["source"]:
        return adding("target", "factor", "source", phrase["minus"])
    if phrase["next_source"]:  # it shares the verb of the one before
        return adding("next_target", "next_factor", "next_source", phrase["next_minus"])
    if phrase["replaced"]:
        is_own = tokens[phrase.start("replaced")].name == tokens[phrase.end("replaced") + 1].name
        return adding("replaced", "times", "other", phrase["reduced"]) if is_own else []
    if phrase["multiple"]:
        return adding("changed", "multiplier", "multiple", phrase["less"])
    if phrase["scaled"]:
        sign = place.beside("/" if phrase["divide"] else "*")
        return [*part("scaled"), place.beside(LEFT_ARROW), *part("scaled"), sign, *bracketed(part("scale"), place)]
    return [*part("first"), place.beside(SWAP), *part("second")]
