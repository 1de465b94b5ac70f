"""A hand-in as a list of statements: its stream of tokens, cut into formulas wherever prose or punctuation ends one."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from itertools import pairwise, takewhile

from flint import fmpq

from exactreg.maths import tree
from exactreg.maths.tree import Matrix, ungrouped
from exactreg.patterns import regex
from exactreg.reading.homework.bracketed_errors import with_bracketed_errors
from exactreg.reading.homework.broken_products import with_products_whole
from exactreg.reading.homework.chains import claims_in, side_of
from exactreg.reading.homework.clauses import clauses_of, sentences_of
from exactreg.reading.homework.conclusions import conclusions_in
from exactreg.reading.homework.formulas import with_decimal_commas
from exactreg.reading.homework.handins import HandIn
from exactreg.reading.homework.margins import PLUS_OR_MINUS
from exactreg.reading.homework.mentions import mention_of
from exactreg.reading.homework.recipes import with_recipes
from exactreg.reading.homework.row_operations import margin_operations, operations_in
from exactreg.reading.homework.scanning.context import Context
from exactreg.reading.homework.scanning.plain_matrices import Shapes
from exactreg.reading.homework.scanning.splitting import token_stream
from exactreg.reading.homework.scanning.words import with_names
from exactreg.reading.homework.statements import (
    BareMatrix,
    Cell,
    Claim,
    Condition,
    Mention,
    Prose,
    Side,
    Statement,
    TypedTable,
)
from exactreg.reading.homework.statistics import with_statistics
from exactreg.reading.homework.tokens import (
    ARROW,
    BREAK,
    CLOSERS,
    COMPARISON,
    ENDS_VALUE,
    LABEL,
    LEFT_ARROW,
    MARGIN,
    NORM,
    RELATIONS,
    SIGMA,
    STATEMENT,
    SWAP,
    TABLE,
    WIDE,
    WORD,
    Token,
    split_at,
    with_depths,
)
from exactreg.reading.homework.worded_operations import with_worded_operations
from exactreg.structs import replace

# After one of these words, the rest of a sentence may be about other data or other coefficients.
_CONDITIONAL = regex(
    "(?i)(?:if|suppose|would|expected|inconsistent|initiali[sz]e|baseline|removing|likelihood"
    "|restricted|auxiliary|regressing|standardi[sz]ed|theoretical"
    "|wenn|falls|si|если|якщо|jika|jeśli|jeżeli|indien|nếu|eğer)$"
    "|.*(?:如果|假如|假设|假設|もし|만약)|若"  # these languages put no spaces between their words
)
_DENYING = frozenset("not non no without unlike nicht pas não не".split())
_TESTING = frozenset("test tests testing hypothesis hypotheses".split())
_MOST_WORDS_BEFORE, _MOST_CLAUSES_AFTER = 8, 4
_LONGEST_NOTE = 60  # in tokens


def read_statements(hand_in: HandIn, context: Context, shapes: Shapes) -> list[Statement]:
    lines = [(line.number, line.text) for line in hand_in.lines]
    stream = with_recipes(token_stream(lines, context, shapes), context)
    stream = with_bracketed_errors(with_statistics(stream), context)
    if context.parameters:
        from exactreg.reading.homework.cases.grouping import with_tables_as_lines

        stream = list(with_tables_as_lines(stream, context.parameters))
    found = [
        statement
        for sentence in sentences_of(with_products_whole(stream))
        for statement in _statements(sentence, context)
    ]
    return list(_with_single_rows_joined([*found, *_overlooked(stream, found)], shapes.heights))


def _overlooked(stream: Sequence[Token], found: Sequence[Statement]) -> Iterator[Mention]:
    """Each matrix of numbers that is in no statement, as figures that could not be read, so that it is not passed."""
    seen = {line for statement in found if not isinstance(statement, Prose) for line in statement.lines}
    solid = [token for token in stream if token.kind not in (BREAK, "|")]
    for before, token in pairwise([Token(BREAK, None, 0), *solid]):
        is_second_block = before.is_matrix and not seen.isdisjoint(before.value.lines)  # of one augmented matrix
        if (
            token.is_matrix
            and not is_second_block
            and token.value.rows[1:]
            and seen.isdisjoint(token.value.lines)
            and side_of([token]).has_figures
        ):
            yield Mention(Side(None, token.value.lines))


def _statements(sentence: Sequence[Token], context: Context) -> Iterator[Statement]:
    if len(sentence) == 1 and (sentence[0].kind == STATEMENT or sentence[0].is_matrix):  # most of an elimination
        yield from _formula(list(sentence), (), ()) if sentence[0].is_matrix else [sentence[0].value]
        return
    before: list[Token] = []
    clauses, known = _clauses(with_worded_operations(sentence), context), context.known
    is_conditional = is_supposing = is_testing = False
    for end, clause in enumerate(clauses, 1):
        if clause[0].kind == TABLE:
            yield _table(clause[0], known)
        elif clause[0].kind == STATEMENT:
            yield clause[0].value
        elif clause[0].kind == MARGIN:
            yield from (each for note in clause[0].value for each in operations_in(note) or ())
        elif clause[0].kind in (WORD, ":"):
            yield Prose(
                clause[0].line,
                clause[0].value,
                any(each.value.lower() in _DENYING for each in before[-2:] if each.kind == WORD),
            )
        else:
            for label in (token for token in clause if token.kind == LABEL):
                yield from _formula(with_names(label.value, known), [], [])
            following = [token for later in clauses[end : end + _MOST_CLAUSES_AFTER] for token in later]
            for each in _formula([token for token in clause if token.kind != LABEL], before, following):
                if isinstance(each, Claim):  # "when a = 0 and b = 0" supposes both
                    is_supposing = each.supposed or (is_supposing and before[-1].value == "and")
                    is_hypothesis = is_testing and [side.node for side in each.sides[1:]] == [tree.ZERO]
                    is_doubtful = is_conditional or each.conditional
                    about = tuple(word.value for word in takewhile(lambda last: last.kind == WORD, reversed(before)))
                    yield replace(each, supposed=is_supposing or is_hypothesis, conditional=is_doubtful, about=about)
                else:
                    yield each
        is_conditional |= clause[0].kind == WORD and bool(_CONDITIONAL.match(clause[0].value))
        is_conditional &= not isinstance(clause[0].value, Condition)  # what follows is meant, for that case
        is_testing |= clause[0].kind == WORD and clause[0].value.lower() in _TESTING
        before = [*before, *clause][-_MOST_WORDS_BEFORE:]
    yield from () if context.parameters else conclusions_in(sentence)


def _clauses(sentence: Sequence[Token], context: Context) -> list[list[Token]]:
    if not context.parameters:
        return clauses_of(sentence)
    from exactreg.reading.homework.cases.grouping import with_cases

    return with_cases(sentence, context.parameters)


def _formula(clause: list[Token], before: Sequence[Token], following: Sequence[Token]) -> Iterator[Statement]:
    if len(clause) == 1 and clause[0].is_matrix:
        bare = BareMatrix(clause[0].value)
        is_whole = tree.children(bare.matrix)[1:] and not any(part is tree.DOTS for part in bare.parts)
        yield from [bare] if is_whole else _unlinked(clause, before, following)
        return
    if operations := operations_in(clause):
        yield from operations
        return
    if cut := _start_of_note(clause):
        yield from _formula(clause[cut:], (), ())
        clause = clause[:cut]
    clause = _with_arrows_after_steps(_with_tildes_as_about(clause))
    runs = split_at(clause, ARROW, SWAP) if not _has_operations_between_matrices(clause) else _around_matrices(clause)
    for run in filter(None, runs):
        if len(runs) > 1 and (operations := operations_in(run)):
            yield from operations
        else:
            for part in filter(None, split_at(run, ARROW, SWAP)):
                yield from _unlinked(part, before, following)
        before = ()


def _start_of_note(clause: Sequence[Token]) -> int | None:
    """Where a row operation starts that stands beside an equation, as in 3y = 5    L2 <- L2 - L1."""
    equals = next((index for index, token in enumerate(clause) if token.kind == "="), len(clause))
    for index in range(max(equals + 2, len(clause) - _LONGEST_NOTE), len(clause)):
        is_apart = clause[index].gap == WIDE and clause[index - 1].kind in ENDS_VALUE
        if is_apart and not any(token.is_matrix for token in clause) and operations_in(clause[index:]):
            return index
    return None


def _with_tildes_as_about(clause: Sequence[Token]) -> list[Token]:
    """1/3 ∼ 0.33 rounds, and RSS → 4.2 gives a value, while either sign between matrices leads from one to the next."""
    found = list(clause)
    if (
        [token.kind for token in clause] == ["ATOM", ARROW, "NUMBER"]
        and clause[0].name.isupper()
        and len(clause[0].name) > 2
    ):
        found[1] = clause[1].turned_into("≈")
    for index, token in enumerate(clause[1:], 1):
        following = [each for each in clause[index + 1 : index + 3] if each.kind != "-"][:1]
        is_decimal = bool(following) and isinstance(following[0].value, Decimal)
        if token.value in ("∼", r"\sim") and is_decimal and not clause[index - 1].is_matrix:
            found[index] = token.turned_into("≈")
        elif token.value == "~" and clause[index - 1].kind == MARGIN:
            found[index] = token.turned_into(ARROW)
    return found


def _with_arrows_after_steps(clause: Sequence[Token]) -> list[Token]:
    """A name after a matrix with a bar starts another formula, and so does a matrix after a margin.

    An equals sign between a row operation and a whole matrix only leads from one to the other.
    """
    found: list[Token] = []
    for index, token in enumerate(clause):
        if _ends_in_operation(found) and _is_whole_matrix(split_at(clause[index:], *RELATIONS, ARROW)[0]):
            found[-1] = found[-1].turned_into(ARROW)
        last = next((each for each in found[:-3:-1] if each.kind not in CLOSERS), None)
        if (token.name and last and last.is_matrix and last.value.bar is not None and token.line > last.line) or (
            token.is_matrix and last and last.kind == MARGIN
        ):
            found.append(token.beside(ARROW))
        found.append(token)
    return found


def _ends_in_operation(tokens: Sequence[Token]) -> bool:
    """Whether they end like R₂ − 4R₁ =, with the equals sign."""
    if not tokens or tokens[-1].kind != "=":
        return False
    last = list(takewhile(lambda token: not token.is_matrix and token.kind not in (ARROW, "]"), tokens[-2::-1]))[::-1]
    return any(token.name[:2] == "R_" for token in last) and bool(operations_in(last))


def _is_whole_matrix(tokens: Sequence[Token]) -> bool:
    """Whether they are one matrix, with more than one row and more than one column."""
    node = side_of(tokens).node if tokens else None
    matrix = None if node is None else ungrouped(node)
    return isinstance(matrix, Matrix) and bool(matrix.rows[1:] and matrix.rows[0][1:])


def _has_operations_between_matrices(clause: Sequence[Token]) -> bool:
    return any(token.is_matrix for token in clause) and any(map(operations_in, _around_matrices(clause)))


def _around_matrices(clause: Sequence[Token]) -> list[list[Token]]:
    runs: list[list[Token]] = [[]]
    for depth, token in with_depths(clause):
        is_matrix = token.is_matrix or token.kind in ("[", "]", MARGIN) or (depth > 0 and _holds_matrix(runs[-1]))
        if (
            runs[-1]
            and is_matrix != _holds_matrix(runs[-1])
            and not (is_matrix and runs[-1][-1].kind in (*RELATIONS, "("))
        ):
            is_closing = token.kind == ")" and not is_matrix
            runs += [] if is_closing else [[]]
        runs[-1].append(token)
    return runs


def _holds_matrix(run: Sequence[Token]) -> bool:
    return any(token.is_matrix or token.kind == "[" for token in run)


def _unlinked(tokens: list[Token], before: Sequence[Token], following: Sequence[Token]) -> Iterator[Statement]:
    """One formula with no arrow in it: a claim, a matrix, or figures that prose mentions."""
    notes = [note for token in tokens if token.kind == MARGIN for note in token.value]
    margin = tuple(each for row, note in enumerate(notes) for each in margin_operations(note, row))
    tokens = [token for token in tokens if token.kind != MARGIN]
    compared = split_at(tokens, COMPARISON)
    runs = [run for run in split_at(compared[0], *RELATIONS, LEFT_ARROW) if run]
    side = side_of(runs[0]) if len(runs) == len(compared) == 1 else None
    matrix = None if side is None or side.node is None else ungrouped(side.node)
    if side is None:
        yield from claims_in(runs, tokens, before)
        signs = [token for depth, token in with_depths(tokens) if token.kind == COMPARISON and not depth]
        for sign, later in zip(signs, compared[1:], strict=True):  # 0 < RSS = 9 still says what RSS is
            if sign.value in PLUS_OR_MINUS and split_at(later, *RELATIONS)[1:]:  # 9 ± √61 = 16.8 says nothing of √61
                yield Mention(replace(side_of(later), node=None))
            elif later and (later[0].name or later[0].kind in ("FUNC", SIGMA, NORM) or _ends_in_a_name(later)):
                yield from claims_in([run for run in split_at(later, *RELATIONS) if run], later, before)
    elif isinstance(matrix, Matrix) and tree.children(matrix)[1:]:
        yield BareMatrix(matrix, margin)
        return
    elif mention := mention_of(
        side, runs[0], [*before, *takewhile(lambda token: token.kind in RELATIONS, tokens)], following
    ):
        yield mention
    elif side.node is not None:
        yield Prose(side.line, side.node)
    yield from margin


def _ends_in_a_name(tokens: Sequence[Token]) -> bool:
    """Whether it is like the 3 = rank B of rank A < 3 = rank B."""
    first, *rest = split_at(tokens, "=")
    return len(rest) == 1 and len(first) == 1 and first[0].value not in (0, 1) and any(each.name for each in rest[0])


def _table(token: Token, known: Collection[str]) -> TypedTable:
    def cell(tokens: Sequence[Token], line: int) -> Cell:
        # Cells that are typed alike share their tokens, but feedback finds a wrong number's cell by its identity.
        tokens = [each.turned_into("NUMBER", _copied(each.value)) if each.kind == "NUMBER" else each for each in tokens]
        clauses = [
            each
            for sentence in sentences_of(with_names(with_decimal_commas(tokens), known))
            for each in clauses_of(sentence)
        ]
        formulas = (clause for clause in clauses if clause[0].kind not in (WORD, ":"))
        sides = tuple(side_of(run) for clause in formulas for run in split_at(clause, *RELATIONS) if run)
        words = tuple(clause[0].value for clause in clauses if clause[0].kind == WORD)
        return Cell(sides, words, tokens[0].line if tokens else line)

    rows = []
    for row in token.value:
        line = next((each.line for tokens in row for each in tokens), token.line)
        rows.append(tuple(cell(tokens, line) for tokens in row))
    return TypedTable(tuple(rows))


def _copied(number: fmpq | Decimal) -> fmpq | Decimal:
    return fmpq(number) if isinstance(number, fmpq) else Decimal(str(number))


def _with_single_rows_joined(statements: Sequence[Statement], heights: Collection[int]) -> Iterator[Statement]:
    """Where each line is a paragraph of its own, as in Word, the rows of one matrix come as several."""
    index = 0
    while index < len(statements):
        first = statements[index]
        rows: list[Matrix] = []
        for each in statements[index : index + max(heights)]:
            is_row = isinstance(each, BareMatrix) and len(each.matrix.rows) == 1 and not each.margin
            if not isinstance(each, BareMatrix) or not is_row or (rows and not _is_next_row(rows[-1], each.matrix)):
                break
            rows.append(each.matrix)
        height = max((each for each in heights if each <= len(rows)), default=1)
        if height > 1 and isinstance(first, BareMatrix):
            cells, lines = (tuple(getattr(row, key)[0] for row in rows[:height]) for key in ("rows", "lines"))
            first = BareMatrix(replace(first.matrix, rows=cells, lines=lines))
        yield first
        index += height if isinstance(first, BareMatrix) else 1


def _is_next_row(above: Matrix, below: Matrix) -> bool:
    return len(tree.children(above)) == len(tree.children(below)) and below.lines[0] - above.lines[0] in (1, 2)
