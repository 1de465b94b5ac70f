"""Where one formula ends and the next begins, in a stream of prose and maths."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, groupby, pairwise, takewhile

from exactreg.reading.homework.approximations import with_arrows_to_rounded_matrices, with_rounded_figures
from exactreg.reading.homework.formulas import with_decimal_commas
from exactreg.reading.homework.tokens import (
    ARROW,
    BREAK,
    CLOSERS,
    COMPARISON,
    JUNK,
    LEFT_ARROW,
    MARGIN,
    OPENERS,
    OPERATORS,
    RELATIONS,
    SIGMA,
    STOP,
    SWAP,
    TABLE,
    TIGHT,
    WORD,
    Token,
    group_end,
    kinds_of,
    split_at,
    unfenced,
    with_depths,
)
from exactreg.reading.homework.values_given import with_values_given

_PAIRS = dict(zip(CLOSERS, OPENERS, strict=True))
_NEVER_IN_A_FORMULA = (WORD, TABLE, ":", "∈", "=", "≈", COMPARISON, LEFT_ARROW, ARROW, SWAP)
_NEEDS_MORE = (*OPERATORS, *RELATIONS, LEFT_ARROW, SIGMA)
_LIST_LETTERS = {"NUMBER": "n", "-": "n", "/": "n", ",": ",", WORD: "w"}
_UNEQUAL = ("≠", "!=", r"\ne", r"\neq")
_QUADS = {r"\quad", r"\qquad"}
_STRAY = ("*", "…", "&", "%")
_LONG_LIST = 100  # in tokens
_LONGEST_RATIO = 14  # in tokens
_FIGURES = ("NUMBER", "-", "/", "FRAC", "(", ")", "…")


def sentences_of(stream: Sequence[Token]) -> Iterator[list[Token]]:
    """The runs between full stops and empty lines. A chain of equals signs goes on over an empty line."""
    sentence: list[Token] = []
    for index, token in enumerate(stream):
        if token.kind != STOP:
            sentence.append(token)
            continue
        last = next((each for each in reversed(sentence) if each.kind != BREAK), token)
        following = next((each for each in stream[index + 1 : index + 8] if each.kind not in (BREAK, STOP)), token)
        awaits_matrix = last.kind in RELATIONS and (following.is_matrix or following.in_maths) and not following.name
        awaits_matrix |= _is_next_factor([each for each in sentence[-6:] if each.kind != BREAK], following)
        awaits_matrix |= _is_adjugate(sentence, following)
        if (following.kind in ("=", "≈") and last.kind != WORD) or awaits_matrix:
            sentence.append(token.turned_into(BREAK, "\n"))
        elif sentence:
            yield sentence
            sentence = []
    if sentence:
        yield sentence


def _is_next_factor(before: Sequence[Token], token: Token) -> bool:
    """Whether the token is a matrix that goes on with a product of matrices, which was too long for one line."""
    if not token.is_matrix or token.value.bar is not None:
        return False
    factors = [each.value for each in (*unfenced(before)[-2:], token) if each.is_matrix and each.value.bar is None]
    return len(factors) == 3 and len(factors[1].rows[0]) == len(factors[2].rows) > 1


def _is_adjugate(before: Sequence[Token], token: Token) -> bool:
    """Whether the matrix ends an inverse that is broken after its factor, as after A⁻¹ = 1/(2 + √3)."""
    if not token.is_matrix or token.value.bar is not None or len(token.value.rows) != len(token.value.rows[0]):
        return False
    first, *sides = split_at([each for each in before if each.kind != BREAK], *RELATIONS)
    is_inverse = [each.kind for each in unfenced(first)[-3:]] == ["^", "-", "NUMBER"]
    if not (is_inverse and sides) or any(each.name or each.is_matrix for each in sides[-1]):
        return False
    return any(each.kind in ("/", "FRAC") for each in sides[-1][:2]) and bool(token.value.rows[1:])


def _is_rest_of_product(before: Sequence[Token], after: Sequence[Token]) -> bool:
    """Whether the line starts with further factors of a product that is being written out, as in AB = [A] \\\\ [B]."""
    if kinds_of(before).isdisjoint(RELATIONS) and not any(each.is_matrix for each in unfenced(before)[-1:]):
        return False
    factors = unfenced(split_at(after, *RELATIONS)[0])
    if not any(each.is_matrix for each in factors):
        return False
    if not factors[1:] and _is_adjugate(before, factors[0]):
        return True
    sides = split_at(before, *RELATIONS)
    if len(after := unfenced(after)) == 1 and _is_next_factor(before, after[0]):
        return True
    chain = [*unfenced(sides[-1]), *factors]
    if not (sides[1:] and factors and chain[1:]) or not all(
        each.is_matrix and each.value.bar is None for each in chain
    ):
        return False
    is_product = sum(bool(token.name) for side in sides[:-1] for token in side) >= len(chain)
    fits = all(len(left.value.rows[0]) == len(right.value.rows) > 1 for left, right in pairwise(chain))
    # [AᵀA][x] = [Aᵀb] under AᵀA = […] is a new equation, so two factors must have the line to themselves.
    return is_product and fits and factors[0].in_maths and (len(factors) == 1 or len(factors) == len(after))


def _is_next_vector(before: Sequence[Token], after: Sequence[Token]) -> bool:
    """Whether the line starts with a tuple that the matrix above multiplies, as in Aᵀr = [Aᵀ] \\\\ (1, 2, 3)."""
    if after[0].kind != "(" or not after[0].in_maths or len(sides := split_at(before, *RELATIONS)) < 2:
        return False
    last, count = unfenced(sides[-1]), len(split_at(after[1 : group_end(after, 0) - 1], ","))
    is_product = sum(bool(token.name) for token in sides[0]) > 1 and len(last) == 1 and last[0].is_matrix
    return is_product and len(last[0].value.rows) < len(last[0].value.rows[0]) == count


def _with_plain_brackets(tokens: Sequence[Token]) -> list[Token]:
    """Brackets around prose or around a whole claim only set it apart. One with no partner spoils its formula."""
    found = list(tokens)
    opened: list[int] = []
    for index, token in enumerate(tokens):
        if token.kind in OPENERS:
            opened.append(index)
        elif token.kind in CLOSERS and opened and tokens[opened[-1]].kind == _PAIRS[token.kind]:
            start = opened.pop()
            if any(each.kind in _NEVER_IN_A_FORMULA for each in tokens[start:index]) or index == start + 1:
                mark = BREAK if token.kind == "}" else ";"
                found[start], found[index] = tokens[start].turned_into(mark), token.turned_into(mark)
                if [each.kind for each in tokens[max(start - 2, 0) : start]] in ([BREAK, "-"], [BREAK, "+"]):
                    found[start - 1] = found[start]  # a whole equation is taken from the one above it
        elif token.kind in CLOSERS:
            ends_clause = index + 1 == len(tokens) or tokens[index + 1].kind in (BREAK, WORD, ",")
            found[index] = token.turned_into(";" if token.kind == "}" or ends_clause else JUNK)
    for index in opened:
        starts_clause = not index or tokens[index - 1].kind in (BREAK, WORD)
        found[index] = tokens[index].turned_into(";" if tokens[index].kind == "{" or starts_clause else JUNK)
    return found


def _without_next_steps(tokens: Sequence[Token]) -> list[Token]:
    """4x = 3 | :4 says in the margin what is done next to both sides. The next line shows the result."""
    found: list[Token] = []
    for _, on_line in groupby(tokens, key=lambda token: token.line):
        line = list(on_line)
        kinds = [token.kind for token in line]
        bar = _start_of_margin(kinds)
        is_note = "=" in kinds[:bar] and "=" not in kinds[bar:]
        if is_note and not {"[", "{"} & set(kinds) and not any(token.is_matrix for token in line):
            line = line[:bar] + [token for token in line[bar:] if token.kind == BREAK]
        found += line
    return found


def _start_of_margin(kinds: Sequence[str]) -> int:
    """Where | :4, / :4 or (÷4) starts in a line of these kinds of token, or else 0."""
    for index, (kind, following) in enumerate(pairwise(kinds)):
        is_bar = kind == "|" and kinds.count("|") == 1 and following in (":", "/", "*", "+", "-")
        is_scaling = kind + following in ("/:", "/*", "(:", "(/", "(*") and "NUMBER" in kinds[index:]
        if is_bar or (is_scaling and set(kinds[index + 2 :]) <= {*_FIGURES, BREAK}):
            return index
    return 0


def _with_marks_settled(tokens: Sequence[Token]) -> list[Token]:
    """In x = -8 : 4 the colon divides, as in much of Europe. A dot between two pieces of maths only parts them."""
    found, has_relation = list(tokens), False
    for index, token in enumerate(tokens[:-1]):
        has_relation = token.kind in RELATIONS or (has_relation and token.kind not in (WORD, BREAK, ",", ";"))
        is_between_numbers = tokens[index - 1].kind in ("NUMBER", ")") and tokens[index + 1].kind in ("NUMBER", "(")
        ends = next((each for each in tokens[index + 1 : index + 8] if each.kind not in _FIGURES), token)
        is_punctuation = token.gap == TIGHT != tokens[index + 1].gap and not token.in_maths
        is_punctuation |= tokens[index + 1].kind == "NUMBER" and tokens[index + 1].value == 0  # as in m = 1 : 0 = 0
        if token.kind == ":" and has_relation and is_between_numbers and not (is_punctuation or ends.name):
            found[index] = token.turned_into("/")
        if (
            token.kind == ":"
            and token.gap != TIGHT
            and _divides_a_row(tokens[index - 1], tokens[index + 1 : index + 7])
        ):
            found[index] = token.turned_into("/")
        if token.kind == ":" and _starts_ratio(tokens[max(index - 1, 0) : index + _LONGEST_RATIO]):
            found[index] = token.turned_into(JUNK)  # so that its last letter is not taken for the subject
        if token.value == "and" and _joins_last_of_list(
            tokens[max(index - 12, 0) : index], tokens[index + 1 : index + 9]
        ):
            found[index] = token.turned_into(",")
        if (
            token.value in ("·", "•")
            and not token.in_maths
            and BREAK in (tokens[index - 1].kind, tokens[index + 1].kind)
        ):
            found[index] = token.turned_into(";")
    return found


def _starts_ratio(tokens: Sequence[Token]) -> bool:
    """Whether they start as x : y : z = 3 : 1 : 2 does."""
    return bool(re.match("ATOM(:ATOM)+=-?NUMBER:-?NUMBER(?!ATOM|=)", "".join(token.kind for token in tokens)))


def _divides_a_row(before: Token, after: Sequence[Token]) -> bool:
    """Whether a colon between these is like that of II : 7, which has one number after it and no more."""
    kinds = [token.kind for token in takewhile(lambda token: token.kind not in (BREAK, ",", ";"), after)]
    is_number = kinds in (["NUMBER"], ["-", "NUMBER"], ["(", "NUMBER", ")"], ["(", "-", "NUMBER", ")"])
    return is_number and (before.name == "I" or before.name[:2] == "R_")


def _joins_last_of_list(before: Sequence[Token], after: Sequence[Token]) -> bool:
    """Whether "and" stands before the last of several numbers, as in 2, 1 and 4."""
    behind, ahead = (
        "".join(_LIST_LETTERS.get(token.kind, "?") for token in side if token.kind != BREAK) for side in (before, after)
    )
    return bool(re.search("n,n+$", behind) and re.match("n+($|[w,])", ahead))


def _starts_afresh(before: Sequence[Token], after: Sequence[Token]) -> bool:
    """Whether a plain line is a statement of its own, so that the line above it was left unfinished."""
    is_named = bool(after[0].name and after[1:]) and after[1].kind in RELATIONS
    is_next_matrix = len(after) == 1 and after[0].is_matrix and not any(token.is_matrix for token in before)
    return not after[0].in_maths and (is_named or (is_next_matrix and before[-1].kind != "*"))


def _continues(before: Sequence[Token], pause: Sequence[Token], after: Sequence[Token]) -> bool:
    """Whether the formula goes on after a line end or the edge of some marked-up maths."""
    if before[-1].kind in (WORD, ":", TABLE) or after[0].kind in (WORD, ":", TABLE):
        return False
    ends_line = any(token.value in ("\n", "\\\\") for token in pause)
    has_relation = any(token.kind in RELATIONS for token in after)
    if after[0].kind in (*RELATIONS, MARGIN) or _is_rest_of_product(before, after) or _is_next_vector(before, after):
        return True
    if before[-1].kind in RELATIONS:  # an empty answer on a form is not followed by its value
        return not ends_line or not has_relation or not after[0].name
    if before[-1].kind in _NEEDS_MORE:
        return not (ends_line and _starts_afresh(before, after))
    if after[0].kind in OPERATORS:
        is_begun = any(token.kind in RELATIONS for token in before)
        is_sum = after[0].in_maths and not has_relation and is_begun
        # In x − 2y \quad − 3w = 1, the space stands for a missing term.
        is_sum |= has_relation and not is_begun and bool(before[-1].name) and {each.value for each in pause} <= _QUADS
        is_sum |= is_begun and after[0].in_maths and _are_parts_of_one_sum(before, after)
        return is_sum or (
            after[0].kind in ("*", "/", "^", "+") and not (ends_line and has_relation) and not before[-1].is_matrix
        )
    if has_relation and any(token.kind in RELATIONS for token in before) and any(token.value for token in pause):
        return False  # two claims, set apart by \quad or the like
    return not ends_line and before[-1].is_matrix and after[0].is_matrix and after[0].line == before[-1].line


def _are_parts_of_one_sum(before: Sequence[Token], after: Sequence[Token]) -> bool:
    """Whether a sum of figures is broken over two lines, as in S = 2 + 6 + 21 \\\\ + 32 = 61."""
    start, rest = split_at(before, *RELATIONS)[-1], split_at(after, *RELATIONS)[0]
    is_figures = not any(token.name or token.is_matrix for token in (*start, *rest))
    return is_figures and after[0].kind == "+" and bool(split_at(start[1:], "+", "-")[1:])


# Each step, after the kinds of token without which it changes nothing.
_TIDYING = (
    (("≈",), with_arrows_to_rounded_matrices),
    (("|", "/", ":", "*"), _without_next_steps),
    ((":", "*", WORD), _with_marks_settled),
    ((":", ",", "%", ARROW, WORD), with_values_given),
    ((*OPENERS, *CLOSERS), _with_plain_brackets),
)


def clauses_of(sentence: Sequence[Token]) -> list[list[Token]]:
    """Each formula as a list of tokens. A word, a colon or a table is a clause of its own."""
    tokens, present = sentence, kinds_of(sentence)
    for signs, tidied in _TIDYING:
        tokens = tokens if present.isdisjoint(signs) else tidied(tokens)
    runs: list[tuple[list[Token], list[Token]]] = [([], [])]
    for index, (depth, token) in enumerate(with_depths(tokens)):
        pause, run = runs[-1]
        if not depth and token.kind in (BREAK, ",", ";", "|") and _is_pause(tokens, index):
            runs += [([token], [])] if run else []
            pause += [] if run else [token]
        elif token.kind in (WORD, ":", TABLE) or (run and run[-1].kind in (WORD, ":", TABLE)):
            runs.append(([], [token]))
        else:
            run.append(token)
    clauses: list[list[Token]] = []
    has_commas = "," in kinds_of(tokens)
    for pause, run in runs:
        run = with_decimal_commas(run) if has_commas and split_at(run, ",")[1:] and not _excludes_values(run) else run
        kinds = kinds_of(pause)
        if run and clauses and kinds == {BREAK} and _continues(clauses[-1], pause, run):
            clauses[-1] += run
        elif run and clauses and _parts_items(pause, run) and _extends_list(clauses[-1], run):
            clauses[-1] += [run[0].beside(","), *run]
        elif run:
            clauses.append(run)
    kept = filter(None, map(_trimmed, clauses))
    return list(map(with_rounded_figures, kept) if "≈" in present else kept)


def _is_pause(tokens: Sequence[Token], index: int) -> bool:
    """A decimal comma is none, and a bar is one only if it says "such that" or parts x = 3 | y = 1."""
    if tokens[index].kind == "|":
        around = [token.kind for token in tokens[max(index - 1, 0) : index + 3]]
        is_between_claims = around == ["NUMBER", "|", "ATOM", "="] and "=" in kinds_of(
            tokens[max(index - 5, 0) : index]
        )
        return is_between_claims or "∈" in kinds_of(tokens[index + 1 : index + 6])
    return tokens[index].kind != "," or not _between_digits(tokens, index) or _parts_two_equations(tokens, index)


def _between_digits(tokens: Sequence[Token], index: int) -> bool:
    around = tokens[max(index - 1, 0) : index + 2]
    return [token.kind for token in around] == ["NUMBER", ",", "NUMBER"] and around[1].gap == around[2].gap == TIGHT


def _parts_two_equations(tokens: Sequence[Token], index: int) -> bool:
    """Whether this comma between digits is like that of x + y = 6,2x − y = 3."""

    def formula(run: Sequence[Token]) -> list[str]:
        return [token.kind for token in takewhile(lambda token: token.kind not in (BREAK, WORD, ",", ":"), run)]

    before = formula(tokens[max(index - _LONG_LIST, 0) : index - 1][::-1])[::-1]
    after = formula(tokens[index + 2 : index + _LONG_LIST])
    is_right_side = (before[-1:] == ["="] or before[-2:] == ["=", "-"]) and before.count("=") == 1
    is_equation = is_right_side and not {"+", "-"}.isdisjoint(before[1 : before.index("=")])
    return is_equation and after[:1] == ["ATOM"] and "=" in after


def _excludes_values(run: Sequence[Token]) -> bool:
    """Whether it starts as k ≠ 1, 2 does."""
    return any(token.kind == COMPARISON and token.value in _UNEQUAL for token in run[1:2])


def _parts_items(pause: Sequence[Token], run: Sequence[Token]) -> bool:
    """Whether the pause is a comma, or a semicolon before one number, as in 0,3; −0,6; 2,1."""
    marks = [token for token in pause if token.kind != BREAK]
    if kinds_of(marks) == {";"}:
        is_one_number = [token.kind for token in run if token.kind != "-"] in (["NUMBER"], ["NUMBER", "/", "NUMBER"])
        return is_one_number and all(token.value == ";" for token in marks)  # and not one that stands for a bracket
    return kinds_of(marks) == {","}


def _extends_list(clause: Sequence[Token], run: Sequence[Token]) -> bool:
    """Whether these are more numbers of a list without brackets, as in r = 0.1, -0.1, 0.3."""
    is_long = len(clause) > _LONG_LIST and [token.kind for token in clause[-_LONG_LIST:]].count(",") > _LONG_LIST // 8
    signs = (*RELATIONS, COMPARISON) if _excludes_values(clause) else RELATIONS
    last = split_at(clause[-1:] if is_long else clause, *signs)[-1]  # a long list is not gone through again
    is_numbers = all(token.kind in (*_FIGURES, ",") for token in (*run, *last))
    return is_numbers and bool(last) and "(" not in (run[0].kind, last[0].kind)


def _trimmed(clause: list[Token]) -> list[Token]:
    """Without stray marks at its ends, or the dots that lead to the number of an equation."""
    if clause[2:] and clause[-1].kind == "-" and clause[-2].is_matrix:  # a dash before prose
        clause = clause[:-1]
    if kinds_of(clause).isdisjoint(_STRAY):
        return clause
    dots = next((k for k, (depth, token) in enumerate(with_depths(clause)) if token.kind == "…" and not depth), None)
    is_label = len(clause[dots:]) <= 4 and not any(
        token.is_matrix or token.kind in RELATIONS for token in clause[dots:]
    )
    if dots and clause[dots - 1].kind not in (*OPERATORS, ",", *RELATIONS) and is_label:
        clause = clause[:dots]
    clause = list(dropwhile(lambda token: token.kind in _STRAY, clause))
    has_rows = any(token.kind == "[" for token in clause)
    return [token for token in clause if token.kind != "&" or has_rows]
