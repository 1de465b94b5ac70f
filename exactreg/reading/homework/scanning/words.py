"""Telling names from prose. In "so slope = ax + b", `so` is prose, `slope` is one name and `ax` is two."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from exactreg.maths.spelling import GREEK
from exactreg.maths.tree import PI, TRANSPOSE, Name
from exactreg.patterns import regex
from exactreg.reading.homework.scanning.phrases import ROMAN, with_phrases
from exactreg.reading.homework.scanning.spellings import FUNCTION_NAMES
from exactreg.reading.homework.tokens import (
    BREAK,
    ENDS_VALUE,
    LEFT_ARROW,
    NABLA,
    OPERATORS,
    RELATIONS,
    SIGMA,
    SPACE,
    STARTS_VALUE,
    STOP,
    TIGHT,
    WORD,
    Token,
)

_SHORT_WORDS = frozenset(
    "is are so to of or we if in as at be it on do no my me an up us and the get got let for has was but now not you "
    "add use put set see all its our out row i.e e.g st nd rd th ok nor via per yet und ou".split()
)
_ROUGHLY = ("about", "approx", "approximately", "roughly")
_REMARKS = ("ok", "yes", "true", "false", "then", "check", "correct", "ans", "answer")
_ACCENTED = regex(r"([A-Za-z]+?)_?(hat|bar|mean|avg)([0-9]*)")
_CHUNK = regex(rf"({'|'.join(sorted({*GREEK, 'sqrt', 'exp'}, key=len, reverse=True))}|[A-Za-z](?:bar|hat)?)([0-9]*)")
# SS, MS and Stt are each one name, whatever the student's letters are.
_SUM_OF_SQUARES = regex(r"S[SPC]|MS|SS?[a-z]{2}")
_TAKE_A_BARE_NAME = ("det", "sum", "sqrt", "rank", "grad", "cos", "adj", "cof")
_RANKS = ("rk", "rg", "rang", "Rang", "rango")
_SPANS = ("Vect", "vect", "Lin", "gen")
_LONGEST_PRODUCT = 3


def _name(stem: str, number: str, place: Token) -> Token:
    if stem in FUNCTION_NAMES and stem != "sigma":
        return place.beside("FUNC", stem)
    return place.beside("ATOM", PI if stem == "pi" else Name(f"{stem}_{int(number[:9])}" if number else stem))


def _is_product(word: str) -> bool:
    """Whether the word is a few names run together, such as mx, b1x or Xbeta."""
    chunks = _CHUNK.findall(word)
    is_whole = "".join(stem + number for stem, number in chunks) == word
    return is_whole and (len(chunks) <= _LONGEST_PRODUCT or not re.search("[aeiou]", word) or word.isupper())


def as_names(token: Token, known: Collection[str]) -> list[Token]:
    """A word that is surely maths, as one name or as several."""
    word = token.value
    stem = word.rstrip("0123456789")
    number = word.removeprefix(stem)
    accented = _ACCENTED.fullmatch(word)
    if word == "array":  # as NumPy prints one
        return []
    if word in _RANKS:
        found = [token.beside("FUNC", "rank")]
    elif word in _SPANS or word == "avg":
        found = [token.beside("FUNC", "mean" if word == "avg" else "span")]
    elif word in known or word.lower() in known:
        found = [token.beside("ATOM", Name(word if word in known else word.lower()))]
    elif _SUM_OF_SQUARES.fullmatch(word):
        found = [token.beside("ATOM", Name(word))]
    elif word.lower() in FUNCTION_NAMES - {"sigma"}:
        found = [token.beside("FUNC", word.lower())]
    elif word.lower() in ("sum", "grad"):
        found = [token.beside(SIGMA if word.lower() == "sum" else NABLA)]
    elif stem in known or stem.lower() == "grad":
        found = [token.beside("ATOM", Name(f"{stem}_{number}"))]
    elif accented and (len(accented[1]) == 1 or accented[1] in GREEK):
        found = [_name(accented[1] + ("hat" if accented[2] == "hat" else "bar"), accented[3], token)]
    elif transposed := re.fullmatch(r"(X|A|Phi)[Tt](X|A|Phi|[ytbY])", word):
        left, right = (_name(letter, "", token) for letter in transposed.groups())
        found = [left, token.beside("MARK", TRANSPOSE), right]
    elif _is_product(word):
        found = [_name(stem, number, token) for stem, number in _CHUNK.findall(word)]
    elif inner := next((each for each in sorted(known, key=len, reverse=True) if _ends_with(word, each)), None):
        found = [*as_names(token.beside(WORD, word[: -len(inner)]), known), token.beside("ATOM", Name(inner))]
    else:
        found = [token.beside("ATOM", Name(word))]
    found[0].gap = token.gap
    return found


def _ends_with(word: str, name: str) -> bool:
    """Whether the word is a letter or two before a name such as Sxx."""
    return name[0].isupper() and len(name) > 2 and word.endswith(name) and len(word) - len(name) <= 2


def is_surely_maths(word: str, in_maths: bool, known: Collection[str]) -> bool:
    """Whether the word is maths wherever it stands. The rest depends on its neighbours."""
    if not word.isascii() or word in ROMAN:
        return False
    stem = word.rstrip("0123456789")
    if len(stem) == 1 or stem in GREEK or re.fullmatch(r"\w(bar|hat)", stem.replace("that", "").replace("what", "")):
        return True
    is_word = word.lower() in _SHORT_WORDS or not _is_product(word)
    return in_maths and (word in known or word in FUNCTION_NAMES or not is_word)


def _is_maths_here(before: Token, token: Token, after: Token, later: Token, known: Collection[str]) -> bool:
    word = token.value
    if not word.isalnum() or (word.lower() in _SHORT_WORDS and (before.kind != SIGMA or token.gap != TIGHT)):
        return False
    if word.lower() in (*FUNCTION_NAMES, "sum", "grad") or word in (*_RANKS, *_SPANS, "avg"):
        takes_name = word.lower() in _TAKE_A_BARE_NAME and len(after.name) in range(1, 6)
        if after.kind == "(" or takes_name or (word in ("rref", "rank") and after.kind in ("[", "{")):
            return True
    if after.kind in (*RELATIONS, LEFT_ARROW) or before.kind in (*RELATIONS, SIGMA, "+", "*", "/", "^"):
        return True
    if before.kind == "[" and after.kind == "]" and later.kind in RELATIONS:
        return True
    is_argument = (before.kind == "," or (before.kind == "(" and before.gap == TIGHT)) and after.kind in (",", ")")
    if word in known and (is_argument or before.kind == "NUMBER"):
        return True
    is_short = word.isascii() and (word in known or (len(word) <= _LONGEST_PRODUCT and _is_product(word)))
    if after.kind == "-":  # "gives -7y" has a sign, and "least-squares" a hyphen
        return (is_short and later.kind != WORD and word != "by") if later.gap == TIGHT else after.gap != TIGHT
    if before.kind == "-":
        return is_short
    is_glued = token.gap == TIGHT and before.kind in ("NUMBER", "ATOM", ")", "MARK")
    return after.kind in OPERATORS or (
        is_short and (is_glued or word != word.capitalize() != word.upper() != word.lower() != word)
    )


def _is_summed(earlier: Sequence[Token], token: Token) -> bool:
    """Whether the word is the xy of Σ(xy) or mean(xy)."""
    is_inside = [each.kind for each in earlier[-2:]] in ([SIGMA, "("], ["FUNC", "("])
    return is_inside and token.value.lower() not in _SHORT_WORDS and _is_product(token.value)


def _is_article(before: Token, token: Token, after: Token) -> bool:
    """Whether a lone letter beside prose is the English word "a" or "I"."""
    if token.in_maths or token.name not in ("a", "I") or before.kind in (*OPERATORS, *RELATIONS):
        return False
    starts_phrase = before.kind == WORD and after.kind in STARTS_VALUE and after.gap != TIGHT
    return token.gap != TIGHT and (after.kind == WORD or starts_phrase)


def _is_times_sign(before: Token, token: Token, after: Token) -> bool:
    """Whether the letter x stands for ×, as in 20 x 40. A number never follows the variable."""
    is_spaced = token.gap == after.gap == SPACE and token.name in ("x", "X")
    is_between = before.kind in ("NUMBER", ")") and after.kind in ("NUMBER", "(", SIGMA)
    is_after_name = bool(before.name) and after.kind == "NUMBER"
    is_before_row = before.kind in ("NUMBER", ")") and after.name[:2] == "R_"
    return is_spaced and not token.in_maths and (is_between or is_after_name or is_before_row)


def _is_input_in_words(earlier: Sequence[Token], token: Token, after: Token, later: Token) -> bool:
    """Whether the word ends a term of a function, as in sales = 1.5 + 1.7 price or 1.5 + 1.7(price)."""
    kinds = [each.kind for each in earlier]
    if kinds[-1] == "(" and after.kind == ")":
        kinds, after = kinds[: -2 if kinds[-2:-1] == ["*"] else -1], later
    is_term = kinds[-3:-2] in (["NUMBER"], ["ATOM"], [")"]) and kinds[-2:] in (["+", "NUMBER"], ["-", "NUMBER"])
    is_plain_word = token.value.isalpha() and token.value.isascii() and token.value.lower() not in _SHORT_WORDS
    is_last = after.kind in (STOP, BREAK, ".", "+", "-") and token.value.lower() not in _REMARKS
    return is_term and is_plain_word and is_last and bool({*RELATIONS} & {*kinds})


def with_names(tokens: Sequence[Token], known: Collection[str]) -> list[Token]:
    """The tokens, with each word that belongs to a formula turned into names."""
    edge = Token(STOP, None, 0)
    padded = [edge, *with_phrases(tokens), edge, edge]
    found: list[Token] = [edge]
    for previous, token, after, later in zip(padded, padded[1:], padded[2:], padded[3:], strict=False):
        before = found[-1]
        if before.kind in RELATIONS and token.kind == WORD and token.value in _ROUGHLY:
            found[-1] = before.turned_into("≈")
        elif token.kind == "." and previous.value == "approx" and before.kind == "≈":
            continue
        elif token.kind == WORD and (_is_maths_here(before, token, after, later, known) or _is_summed(found, token)):
            found += as_names(token, known)
        elif token.kind == WORD and _is_input_in_words(found[-8:], token, after, later):
            found.append(token.turned_into("ATOM", Name(token.value)))
        elif _is_times_sign(before, token, after) and later.kind != "|" and (after.kind, later.kind) != ("(", WORD):
            found.append(token.turned_into("*"))
        elif _is_article(before, token, after):
            found.append(token.turned_into(WORD, token.name))
        elif token.kind == "-" and token.gap == after.gap == TIGHT and _joins_words(before, after):
            found.append(token.turned_into(WORD, "-"))
        elif token.kind == "-" and before.kind == WORD and not token.in_maths and after.kind in (BREAK, STOP):
            found.append(token.turned_into(":", ":"))  # a dash that leads to a formula
        elif token.kind == "." and token.gap == after.gap == TIGHT and after.name == "T" and before.kind in ENDS_VALUE:
            found.append(token.turned_into("MARK", TRANSPOSE))  # X.T, as NumPy has it
        elif token.name == "T" and before.kind == "MARK" and token.gap == TIGHT and previous.kind == ".":
            continue
        elif token.kind == "." and token.gap == after.gap == TIGHT and _are_factors(before, after):
            found.append(token.turned_into("*"))
        elif token.kind == "." and token.gap != TIGHT and before.kind in ENDS_VALUE and after.kind in STARTS_VALUE:
            found.append(token.turned_into("*"))  # a dot product
        else:
            found.append(token.turned_into(STOP) if token.kind == "." else token)
    return found[1:]


def _are_factors(before: Token, after: Token) -> bool:
    """Whether a dot between them multiplies, as in transpose(A).b and u1.u2."""
    return bool(after.name) and (before.kind == ")" or all("_" in each.name for each in (before, after)))


def _joins_words(before: Token, after: Token) -> bool:
    return before.kind == WORD or (after.kind == WORD and len(after.value) > _LONGEST_PRODUCT)
