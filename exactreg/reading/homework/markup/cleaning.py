"""Removing what LaTeX, Markdown and HTML add to a hand-in without saying anything: comments, code, links, emphasis."""

from __future__ import annotations

import re
from collections.abc import Callable

from exactreg.patterns import regex
from exactreg.reading.homework.markup.linear_format import with_linear_format_read
from exactreg.reading.homework.markup.macros import expanded, only_line_breaks

_IS_LATEX = regex(r"^[ \t]*\\(documentclass|usepackage|begin\{document\}|(sub)*section\*?\{|item\b)", re.MULTILINE)
_IS_MARKDOWN = regex(r"\$|^```|(?<![A-Za-z0-9)])\*\*\w", re.MULTILINE)  # x**2 is a power
_LATEX_COMMENT = regex(r"(\\(?:url|href)\{[^{}\n]*\}|\\.)|%.*")
_PREAMBLE = regex(r"\A.*?\\begin\{document\}|\\end\{document\}.*", re.DOTALL)
_DRAWINGS = r"tikzpicture|picture|pspicture|axis|lstlisting|minted|comment|thebibliography|asy|sageblock|filecontents"
_NOT_WORKING = regex(rf"\\begin\{{({_DRAWINGS})\*?\}}.*?(?:\\end\{{\1\*?\}}|(?P<unclosed>\Z))", re.DOTALL)
_R_CHUNK = regex(r"^<<.*>>=.*\n(?:(?!<<|@).*\n)*+@", re.MULTILINE)  # of knitr and Sweave
_FENCED = regex(r"^[ \t>]*(```++|~~~++)[ \t]*+(.*+)\n((?s:.*?))^[ \t>]*\1.*$", re.MULTILINE)
_CODE = regex(
    r"\bimport \w|\bnp\.|\bprint ?\(|\bplt\.|^[ \t]*(def \w+\(|for [\w, ()*]{1,80} in ).*:$|^>>|\blm\(|(?:=|<-) ?c\("
    r"|^--> ?\w|\b(?:linspace|plot)\(",
    re.MULTILINE,
)
_VERBATIM = regex(r"\\begin\{([vV]erbatim)\}(.*?)\\end\{\1\}", re.DOTALL)
# An answer box, or a solution, that holds just a number.
_BOXED_NUMBER = regex(
    r"(?P<opening>\\begin\{(?P<box>\w*(?:box|frame|answer|solution|soln)\w*)\}(?:\[[^][]*\])?\s*)"
    r"(?P<number>-?[0-9][0-9.,/]*)(?P<rest>\s*)\\end\{(?P=box)\}"
)
_PROGRAM = regex(
    r"\.?(i?python3?|py|pycon|r|julia|jl|matlab|octave|sage|maple|mathematica|c|cpp|java|javascript|js|ts|go|rust|sql"
    r"|bash|sh|shell|console|json|yaml|html|code|code-cell|code-block|eval-rst|figure|image|mermaid|tikz|dot)\b"
)
_ROW_WITH_BAR = regex(r"^[ \[|]*(?:-?[0-9./]+ +){2,30}\| *-?[0-9./]+[ \]|]*$", re.MULTILINE)  # which no program has
# Its lines are YAML's keys, items, comments and indented values. Working may stand between two rules too.
_FRONT_MATTER = regex(r"\A---\n\w+:.*\n(?:(?:[\w-]+:.*|[-#] .*|[ \t].*)?\n){0,40}?(?:---|\.\.\.)$", re.MULTILINE)
_HIDDEN = regex(
    r"(?<!`)<(?:!--|(style|script|head|svg)\b(?![^<>]*/>)).*?(?:(?(1)</\1>|-->)|(?P<unclosed>\Z))",
    re.DOTALL | re.IGNORECASE,
)
_STRUCK_OUT = regex(r"~~(?=[^\s~])[^\n~]{1,300}(?<=\S)~~|<(del|s|strike)>.{0,2000}?</\1>", re.DOTALL)
# A line such as "[1] x 2:  8x + 6y = 12  [3]", whose square brackets hold numbers of equations and no vectors.
_EQUATION_WITH_LABELS = regex(r"^(?=.*\[)(?=.*[0-9][a-z][-+ ].*=)(?:[^\[\]\n\\]|\[[1-9][0-9]?\])+$", re.MULTILINE)
_WITH_UNIT = regex(r"\\(?:SI|qty)\{([^{}\n]{1,40})\}\{([^{}\n]{1,60})\}")  # of the siunitx package
_SET_MARK = regex(r"(?<=[0-9])\\(?:text|mathrm|mathord)\{([.,])\}(?=[0-9])")  # a decimal mark in a command of its own
_ANGLED_NUMBERS = regex(r"< ?((?:[-0-9./]{1,20}, ?){1,60}[-0-9./]{1,20}) ?>")  # the vector <1, 2, 3>
_ANGLED_PAIR = regex(
    r"< ?([^<>,=&\n]{1,24}, ?[^<>,=&\n]{1,24}?) ?>(?=\s*[=≈/)}]|\s*\\(?:cdot|approx))"
)  # an inner product
_BAR_IN_ANGLES = regex(r"((?:⟨|\\langle)[^|,⟩=\n]{1,24}?)(?:\||\\mid\b)(?=[^|,=\n]{1,32}(?:⟩|\\rangle))")  # ⟨u|v⟩
_OPENED_AND_ENDED = regex(r"\\b(m|m[ax]\w{0,4}|[pb]m\w{0,5}|eq\w{0,3}|al\w{0,3}|ea|e)\b((?s:.{1,2000}?))\\e\1\b")
_NOT_EQUAL = regex(r"\\not ?=|=/=")
_NOT_AMONG = regex(  # k ∈ ℝ ∖ {1, 2}
    r"(?:\\in|∈) *(?:\\mathbb *\{?R\}?|\\?R|ℝ) *(?:\\setminus|\\backslash|∖|-|\\(?= ?\{[^{}\\]*\}))|\\not *\\in\b"
)
_QUOTED = regex(r"^(?: {0,3}>(?= |$)){1,9}", re.MULTILINE)
_DIRECTIVE_OPTION = regex(r"^:[a-z-]{2,20}: .*", re.MULTILINE)  # such as MyST's :width: 220px
# The options of a multiple-choice question, as a task list.
_TICKED, _UNTICKED = (regex(rf"^ *[-*+] \[{mark}\] .*", re.MULTILINE) for mark in ("[xX]", " "))
_SUM_OF_DEVIATIONS = regex(r"(?:[Σ∑]|\\sum|\bsum) ?\(?d[xy]")
_DEVIATION = regex(r"(?:(?<![A-Za-z\\/{])|(?<=d[xy])|(?<=sum))d([xy])(?=d[xy]|[^A-Za-z]|$)(?! ?/ ?d)")
_STYLE = regex(
    r"\\usepackage\[[^][]*\]|\\tikzstyle\{[^{}]*\}\s*=\s*\[[^][]*\]|\\makeatletter(?s:.{0,2000}?)\\makeatother"
)
# Settings such as \newgeometry{top=20mm} or \titlepage[variant=13, group=2].
_SETTINGS = regex(
    r"\\(?!item|left|[bB]ig|x|includegraphics)[A-Za-z]+\[\s*[a-z]{3,20} ?=[^][$\\]{1,600}\]"
    r"|\\[A-Za-z]*(?:geometry|set|[sS]etup)\{[^{}$\\=]{3,200}=[^{}$]{1,900}\}"
)
_TAGS = "a|b|i|u|p|em|strong|span|div|center|font|img|br|hr|h[1-6]|[uo]l|li|su[bp]|t[rdh]|table|thead|tbody|pre|code"
_ATTRIBUTES = r"\s+\w+=(?:[^<>\n]|\n(?![ \t]*\n))*+"  # which end with their paragraph
_TAG = regex(rf"<(/?)({_TAGS}|details|summary|html|body|blockquote|mark|figure|figcaption)({_ATTRIBUTES})?\s*/?>")
_TAG_AS_LATEX = {
    "sub": "_{",
    "sup": "^{",
    "/sub": "}",
    "/sup": "}",
    "table": r"\begin{tabular}{l}",
    "/table": r"\end{tabular}",
    "/td": "&",
    "/th": "&",
    "/tr": r"\\",
    **dict.fromkeys(("br", "/p", "/div", "/li", "/h1", "/h2", "/h3"), "\v"),
}
_ENTITY = regex("&(?:[a-zA-Z]{2,8};|#[0-9]{2,5};|#x[0-9A-Fa-f]{2,4};?)")
# A web address ends with its tag, its cell or its clause. Only its query may hold commas.
_ADDRESS = r"""https?://[^\s}<>"|$。、,?#]*(?:[?#][^\s}<>"|$。、]*)?"""
_LINK = regex(
    r"!\[[^\]\n]{0,300}\]\([^)\n]*\)(?:\{[^}\n]*\})?|(?<=\])\((?:https?:|#|\.{0,2}/)[^)\n]*\)"
    rf"|<{_ADDRESS}>|{_ADDRESS}|!?\[\[[^\W\d_]{{3}}[^][\n,;=]{{0,200}}\]\]"  # the last is a link between notes
)
_EMPHASIS = regex(r"(?<![\w)\]}*^\\])(\*{1,3}|__|`)(?=[^\s*])([^\n]{1,300}?)(?<=[^\s*^])\1(?![A-Za-z0-9(*])")
_HEADING = regex(r"^([ \t>]*)(#+)(.*)", re.MULTILINE)
_HASHES = regex(r"^([ \t>]*)#+", re.MULTILINE)  # in a code block, ## starts a comment or R's output, and no heading
_SETS_A_CASE = regex(r"(?i)\b(?:for|when|at|if|with|using|case) +\w+ *=")  # as "Prediction for age = 30" does
_NUMBER_SIGN = regex(r"^#(?=[0-9])", re.MULTILINE)  # in Markdown, #4 starts no heading
_NUMBERED = regex(r"(?i)\b(step|eq\.?|equation|row|part|problem|question) ?#(?=[0-9])")  # which starts no comment
_TRAILING_COMMENT = regex(r"(?<=[^\\&\s#])[ \t]*#.*")


def is_latex(text: str) -> bool:
    return bool(_IS_LATEX.search(text))


def _blanked(pattern: re.Pattern[str], text: str, keep: Callable[[re.Match[str]], str] = lambda _: "") -> str:
    """What is opened and never closed stays, so that it cannot hide the rest of the working."""
    return pattern.sub(
        lambda found: found[0] if found.lastgroup == "unclosed" else keep(found) + only_line_breaks(found[0]), text
    )


def _unfenced(block: re.Match[str]) -> str:
    """Maths and plain working may stand in a code block. A program is not working done by hand."""
    language, body = block[2].strip("{} ").lower(), block[3]
    if language in ("math", "latex", "tex") and "$" not in body:
        return f"$$\n{body}$$"
    is_program = _CODE.search(body) or (_PROGRAM.match(language) and not _ROW_WITH_BAR.search(body))
    return only_line_breaks(block[0]) if is_program else "\n" + _HASHES.sub(r"\1#", body)


def _with_environments(text: str) -> str:
    """\\mqty(…) of the physics package and \\bmat … \\emat have no braces around their rows: write them out first."""

    def paired(found: re.Match[str]) -> str:
        environment = "align" if re.match("eq|al|ea|e$", found[1]) else "pmatrix"
        return rf"\begin{{{environment}}}{found[2]}\end{{{environment}}}"

    def written(found: re.Match[str]) -> str:
        environment = "vmatrix" if found[1][0] == "|" else "pmatrix"
        return rf"\begin{{{environment}}}{found[1][1:-1]}\end{{{environment}}}"

    return re.sub(
        r"\\mqty(\((?:[^()]|\([^()]*\))*\)|\[[^][]*\]|\|[^|]*\|)", written, _OPENED_AND_ENDED.sub(paired, text)
    )


def _without_struck_out(text: str) -> str:
    """Between dollars, ~~ is only a space."""
    return "$".join(
        part if k % 2 else _blanked(_STRUCK_OUT, part) for k, part in enumerate(text.replace("$$", "$\0").split("$"))
    ).replace("$\0", "$$")


def _without_unit(quantity: re.Match[str]) -> str:
    return f"{{{quantity[1]}}}" + r"\%" * (quantity[2].strip() in (r"\percent", r"\%"))


def _plain_mark(mark: re.Match[str]) -> str:
    return "." if mark[1] == "." else "{,}"


def _character(entity: re.Match[str]) -> str:
    from html import unescape

    return unescape(entity[0]).replace("\n", " ")


def _working_in_heading(heading: re.Match[str]) -> str:
    """Maths in a heading is working. After a single #, an equation without dollars is more likely a comment."""
    indent, level, words = heading.groups()
    states_result = len(level) > 1 and "=" in _SETS_A_CASE.sub("", words)
    return indent + words if "$" in words or states_result else heading[0]


def cleaned(text: str, latex: bool) -> str:
    """The text with as many lines as before. A comment or a Markdown heading is left starting with #."""
    text = _ANGLED_NUMBERS.sub(r"(\1)", _WITH_UNIT.sub(_without_unit, _SET_MARK.sub(_plain_mark, text)))
    text = _BAR_IN_ANGLES.sub(r"\1,", _ANGLED_PAIR.sub(r"⟨\1⟩", text))
    text = _NOT_AMONG.sub(" ∉ ", _NOT_EQUAL.sub(" ≠ ", text)) if re.search("[\\\\∈]|=/=", text) else text
    text = with_linear_format_read(text)
    text = _DEVIATION.sub(r" d_{\1}", text) if _SUM_OF_DEVIATIONS.search(text) else text  # dx is then no product
    if latex:
        text = _blanked(_R_CHUNK, text)
        text = _blanked(_PREAMBLE, expanded(_LATEX_COMMENT.sub(lambda found: found[1] or "", text)))
        text = _VERBATIM.sub(lambda block: only_line_breaks(block[0]) if _CODE.search(block[2]) else block[0], text)
        text = _BOXED_NUMBER.sub(lambda box: f"{only_line_breaks(box['opening'])}${box['number']}${box['rest']}", text)
        return _blanked(_NOT_WORKING, _with_environments(_blanked(_SETTINGS, _blanked(_STYLE, text))))
    text = _blanked(_HIDDEN, _blanked(_FRONT_MATTER, _FENCED.sub(_unfenced, text)))
    text = re.sub(
        r"\[(?:tex|math|latex)\](.*?)\[/(?:tex|math|latex)\]", r"\\(\1\\)", text, flags=re.DOTALL
    )  # as forums write it
    text = _blanked(_NOT_WORKING, _with_environments(expanded(_LINK.sub("", text))))
    text = _blanked(_TAG, _without_struck_out(text), lambda tag: _TAG_AS_LATEX.get(tag[1] + tag[2], ""))
    text = _ENTITY.sub(_character, text)
    text = _EQUATION_WITH_LABELS.sub(lambda line: line[0].replace("[", "(").replace("]", ")"), text)
    text = _QUOTED.sub(lambda marks: " " * len(marks[0]), text)
    text = _DIRECTIVE_OPTION.sub("", _UNTICKED.sub("", text) if _TICKED.search(text) else text)
    is_markdown = bool(_IS_MARKDOWN.search(text))
    if "*" in text or "__" in text or "`" in text:
        text = _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", text))
    if "#" not in text:
        return text
    if not is_markdown:
        return _TRAILING_COMMENT.sub("", _NUMBERED.sub(r"\1 ", text))
    return _HEADING.sub(_working_in_heading, _NUMBER_SIGN.sub("", text))


def unescaped_markdown(text: str) -> str:
    """What was typed into a word processor, from the Markdown that pandoc writes for it."""
    maths_or_escape = re.compile(r"(\$\$.+?\$\$|\$[^$\n]+\$)|\\([^\w\s$]|_)|\\$", re.DOTALL | re.MULTILINE)
    return maths_or_escape.sub(lambda found: found[1] or found[2] or "", text)
