"""Maths that is spelt in words, such as "sum of x squared", "x-bar", "row 2" or "the correlation coefficient"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from flint import fmpq

from exactreg.maths.tree import Name
from exactreg.patterns import regex
from exactreg.reading.homework.tokens import BREAK, OPERATORS, SIGMA, STOP, TIGHT, WORD, Token, bracketed

ROMAN = {"II": 2, "III": 3, "IV": 4}
_SUMS = frozenset("sum total suma summe somme soma somma som summa toplam jumlah сумма".split())
_ROW = frozenset("row fila renglón linha riga ligne zeile rij rad wiersz řádek baris satır dòng hàng строка".split())
_EQUATION = ("eq", "eqn", "equation")
_MEANS = ("mean", "average", "avg")
_OF_A_MATRIX = {"rank": "rank", "determinant": "det", "nullity": "nullity", "trace": "tr"}
# The dimension of a matrix's null space is its nullity, and that of its column or row space is its rank.
_DIMENSION = regex(
    r"(?P<nullity>nullity|dim\(?(?:n|null?|nullspace|ker|kern|kernel))"
    r"|(?P<rank>dim\(?(?:[cr]|(?:col|row)(?:space)?|im|img|image|ran|range|bild))"
)
# Each name, and the phrases for it. A hyphen or a space parts their words.
_NAMED = {
    "RSS": r"sum of (?:the )?square[ds]? (?:of )?(?:the )?(?:error|residual)s|(?:residual|error) sum of squares",
    "SST": "total sum of squares",
    "R^2": "r squared?|coefficient of determination",
    "correlation": "correlation coefficient|coefficient of correlation",
    "Σr": "sum of (?:all )?(?:the )?residuals",
    "rbar": "(?:mean|average) (?:of )?(?:the )?residuals?",
    "MAE": "mean absolute error",
    "x-intercept": "x intercept",
}
_NAMED_PHRASE = regex("(?:" + "|".join(f"({phrases})" for phrases in _NAMED.values()) + ")(?= [=≈:]| is )")
_FIRST_WORDS = frozenset("sum residual error total r x mean average coefficient correlation".split())
_LONGEST_PHRASE = 10  # in tokens
_LONGEST_DIMENSION = len("dim(nullspace")
# Tokens for a phrase, and the position after it.
_Read = tuple[list[Token], int] | None


def accented(name: str, accent: str) -> str:
    """beta_0 with a hat is betahat_0."""
    stem = re.split(r"[_^]", name)[0]
    return name if stem.endswith(accent) else stem + accent + name.removeprefix(stem)


def with_phrases(tokens: Sequence[Token]) -> Iterator[Token]:
    index = 0
    while index < len(tokens):
        token = tokens[index]
        read = _named(tokens, index) or _accented(tokens, index) or _projection(tokens, index)
        read = read or _dimension(tokens, index)
        read = read or (_led_by_word(tokens, index) if token.kind == WORD else None)
        found, index = read or ([token], index + 1)
        yield from found


def _spelt(token: Token) -> str:
    return (token.value if token.kind == WORD else token.name).lower() or token.kind


def _named(tokens: Sequence[Token], index: int) -> _Read:
    """A phrase such as "R squared", where a value is given for it."""
    if _spelt(tokens[index]) not in _FIRST_WORDS:
        return None
    kept = [k for k in range(index, min(index + _LONGEST_PHRASE, len(tokens))) if tokens[k].kind != "-"]
    found = _NAMED_PHRASE.match(" ".join(_spelt(tokens[k]) for k in kept))
    if not found or not found.lastindex:
        return None
    return [tokens[index].turned_into("ATOM", Name(list(_NAMED)[found.lastindex - 1]))], kept[found[0].count(" ")] + 1


def _accented(tokens: Sequence[Token], index: int) -> _Read:
    """The name that "x-bar" or "beta hat" is."""
    token, *later = tokens[index : index + 3]
    if not token.name or not later:
        return None
    count = 2 if later[0].kind == "-" and later[0].gap == TIGHT and later[1:] else 1
    word = later[count - 1].value if later[count - 1].kind == WORD else ""
    if not (found := re.fullmatch("(hat|bar)([0-9]?)", word)):
        return None
    name = accented(token.name if "_" in token.name or not found[2] else f"{token.name}_{found[2]}", found[1])
    return [token.turned_into("ATOM", Name(name))], index + 1 + count


def _projection(tokens: Sequence[Token], index: int) -> _Read:
    """proj b, whatever it is onto, as one name. What it equals is then no claim about b."""
    if not _spelt(tokens[index]).startswith("proj"):
        return None
    kinds = [token.kind for token in tokens[index + 1 : index + 5]]
    length = next((len(each) for each in (["ATOM", "="], ["(", "ATOM", ")", "="]) if kinds[: len(each)] == each), 0)
    is_short = _spelt(tokens[index]).partition("_")[0] == "proj"
    return ([tokens[index].turned_into("ATOM", Name("proj"))], index + length) if length and is_short else None


def _dimension(tokens: Sequence[Token], index: int) -> _Read:
    """dim ker A, dim(Col A) and the like, as a function of A. In LaTeX, each letter of them may be a token."""
    if _spelt(tokens[index]) not in ("d", "dim", "\\dim", "nullity"):
        return None
    for end in range(min(index + _LONGEST_DIMENSION, len(tokens) - 1), index, -1):
        phrase = "".join(_spelt(each).lstrip("\\") for each in tokens[index:end])
        if (found := _DIMENSION.fullmatch(phrase)) and (tokens[end].kind == "(" or tokens[end].name[:1].isupper()):
            opened = [each for each in tokens[index:end] if each.kind == "("]
            return [tokens[index].turned_into("FUNC", found.lastgroup), *opened], end
    return None


def _number_in_sum(tokens: Sequence[Token], index: int) -> int | None:
    """Where the (1) of "(2) − 3·Eq. (1)" starts, if the word for an equation is at `index`."""
    start = index + 1 + any(each.kind == "." for each in tokens[index + 1 : index + 2])
    is_numbered = [each.kind for each in tokens[start : start + 3]] == ["(", "NUMBER", ")"]
    return start if is_numbered and index and tokens[index - 1].kind in ("NUMBER", *OPERATORS) else None


def _led_by_word(tokens: Sequence[Token], index: int) -> _Read:
    """ "sum of x" as Σx, "mean of x" as x̄, "rank of A" as a function, and "row 2" as R₂."""
    token, word, ahead = tokens[index], _spelt(tokens[index]), index + 1
    while ahead < min(len(tokens), index + 3) and tokens[ahead].value in ("of", "the", "all"):
        ahead += 1
    ahead += ahead + 1 < len(tokens) and tokens[ahead].kind == BREAK and tokens[ahead + 1].line == token.line
    following, after, *_ = *tokens[ahead : ahead + 2], token.beside(STOP), token.beside(STOP)
    is_column = len(following.name) == 1 or bool(re.fullmatch("[xyt]{2,3}", _spelt(following)))
    if word in _SUMS and len(following.name) == 1 and after.value in ("squared", "values"):
        square = [after.beside("^"), after.beside("NUMBER", fmpq(2))] if after.value == "squared" else []
        return [token.turned_into(SIGMA), following, *square], ahead + 2
    if word in _SUMS and (is_column or following.kind == "("):
        return [token.turned_into(SIGMA)], ahead
    if word in _MEANS and following.name in ("x", "y", "t", "X", "Y"):
        return [token.turned_into("ATOM", Name(f"{following.name}bar"))], ahead + 1 + (after.value == "values")
    if word in _OF_A_MATRIX and ahead > index + 1 and following.name.isupper() and after.kind in (WORD, BREAK, "="):
        return [token.turned_into("FUNC", _OF_A_MATRIX[word]), *bracketed([following], token)], ahead + 1
    if word in _EQUATION and (number := _number_in_sum(tokens, index)):
        return [], number
    if word in ("new", "old") and re.fullmatch("R_[1-9]", following.name):
        return [], ahead
    if word in _ROW and following.kind == "NUMBER":
        return [token.turned_into("ATOM", Name(f"R_{following.value}"))], ahead + 1
    row = ROMAN.get(token.value) or (word[-1] if word[:-1] in _ROW and word[-1].isdecimal() else None)
    return ([token.turned_into("ATOM", Name(f"R_{row}"))], index + 1) if row else None
