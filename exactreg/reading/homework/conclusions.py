"""Conclusions in words, such as "so there is no solution"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from flint import fmpq

from exactreg.maths.tree import Name
from exactreg.patterns import regex
from exactreg.reading.homework.statements import Claim, Conclusion, Side, Status
from exactreg.reading.homework.tokens import BREAK, COMPARISON, WORD, Token

PHRASES: dict[Status, re.Pattern[str]] = {
    "none": regex(
        r"no (?:real )?solutions?|inconsistent\w*|contradiction|not consistent|∅|unsolvable|incompatib\w+|keine lösung"
        r"|unlösbar|no tiene solución|sin solución|pas de solution|aucune solution|nessuna soluzione|несовместна"
        r"|нет решений|решений нет|无解|無解|解なし|não tem solução|vô nghiệm"
        r"|geen oplossing|strijdig|sprzeczny|brak rozwiązań"
        r"|nemá řešení|saknar lösning|ingen l[øö]sning|çözüm yok|çözümü yoktur|impossibile|impossível|해가 없"
        r"|несумісна|tidak (?:ada|memiliki) (?:solusi|penyelesaian)|αδύνατο|ei ratkaisua|nincs megoldás"
    ),
    "family": regex(
        r"infinitely many(?: solutions)?|infinite(?: (?:number|set|space|family) of)? solutions|not unique"
        r"|unendlich viele|infinitas soluciones"
        r"|infinité de solutions|бесконечно много|无穷多|vô số nghiệm|oneindig veel|nieskończenie wiele|nekonečně mnoho"
        r"|oändligt många|uendelig\w* mange|sonsuz çözüm|infinite soluzioni|infinitas soluções"
    ),
    "unique": regex(r"(?:unique|exactly one|only one) solution|solution is unique|^one solution|^unique$"),
}
# Words that may stand around a phrase without making it a general remark.
_PLAIN = frozenset(
    "so thus hence therefore then and the this our system has have there is are it we a answer solution solutions "
    "conclude that equations which means".split()
)
_DOUBT = regex(r"\b(if|whether|either|or|would|could|may|might|when|unless|case)\b")
_DENIAL = regex(r"\b(not|no|never|cannot|without)\b")
_FREE_WORDS = ("free", "arbitrary")
_LEADING_TO_A_RESULT = frozenset("so thus hence therefore".split())
_COUNTS = {word: fmpq(count) for count, word in enumerate(("one", "two", "three", "four"), 1)}


def conclusions_in(sentence: Sequence[Token]) -> Iterator[Conclusion | Claim]:
    words = [token for token in sentence if token.kind == WORD]
    text = " ".join(token.value.lower() for token in words)
    for status, phrase in PHRASES.items() if words else ():
        if found := phrase.search(text):
            rest = phrase.sub("", text)
            start = words[text.count(" ", 0, found.start())]
            said = sentence[2:] if [token.kind for token in sentence[1:2]] == ["="] else sentence  # x = no solution
            is_plain = set(rest.split()) <= _PLAIN and not _has_names(_without_lines_above(said, words[0]))
            is_inferred = _is_inferred(sentence, start)  # a denial is then part of the reason
            if is_plain or not (_DOUBT.search(rest) or (_DENIAL.search(rest) and not is_inferred)):
                yield Conclusion(start.line, status, asserted=is_plain, inferred=is_inferred)
            return
    kinds = [token.kind for token in sentence if token.kind != BREAK]
    if kinds[:2] == ["NUMBER", COMPARISON] and len(kinds) <= 4 and not words:
        zero, sign = [token for token in sentence if token.kind != BREAK][:2]
        if zero.value == 0 and sign.value in ("≠", "!=", r"\ne", r"\neq"):
            yield Conclusion(zero.line, "none")
    if not words:
        return
    free = next((index for index, token in enumerate(sentence) if token.kind == WORD and token.value in _FREE_WORDS), 0)
    usual = {*_PLAIN, *_FREE_WORDS, "variable", "variables", "parameter", "with", "where"}
    if names := _subjects(sentence[:free]):
        yield Conclusion(sentence[free].line, "family", names, asserted=set(text.split()) <= usual)
    elif (
        free > 1
        and sentence[free - 2].value in ("is", "are", "has", "have")
        and set(text.split()) <= {*usual, *_COUNTS}
    ):
        count, lines = sentence[free - 1].value, (sentence[free].line,)  # "there are two free variables"
        if isinstance(count := _COUNTS.get(count, count), fmpq):
            yield Claim((Side(Name("nullity"), lines, False), Side(count, lines)))


def _has_names(tokens: Sequence[Token]) -> bool:
    return any(token.name and token.name != "a" for token in tokens)


def _without_lines_above(sentence: Sequence[Token], first_word: Token) -> Sequence[Token]:
    """A capital starts a new sentence, even if the formula on the line above has no full stop."""
    return [token for token in sentence if token.line >= first_word.line] if first_word.value.istitle() else sentence


def _is_inferred(sentence: Sequence[Token], start: Token) -> bool:
    """Whether the phrase at `start` is drawn from a reason, as in "the last row is zero, so there is no solution"."""
    before = sentence[: next(index for index, token in enumerate(sentence) if token is start)]
    words = [token.value.lower() if token.kind == WORD else token.name for token in before]
    clause = list(takewhile(lambda word: word in _PLAIN or not word, reversed(words)))
    has_reason = not {"since", "because"}.isdisjoint(words) and "system" in clause
    return has_reason or not _LEADING_TO_A_RESULT.isdisjoint(clause)


def _subjects(tokens: Sequence[Token]) -> tuple[str, ...]:
    """The names in "y and z are", read from the end."""
    names: list[str] = []
    for token in reversed(tokens):
        if token.name:
            names.insert(0, token.name)
        elif token.kind not in (BREAK, ",") and token.value not in (("and",) if names else ("is", "are", "a", "=")):
            return () if token.kind != WORD and token.kind != "(" else tuple(names)
    return tuple(names)
