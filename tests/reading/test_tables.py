import datetime
from fractions import Fraction

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import words

import exactreg

X, Y = ["0.5", "1.5", "2.75", "4"], ["2.25", "3.1", "-4", "7.125"]
CLEAN = "x,y\n0.5,2.25\n1.5,3.1\n2.75,-4\n4,7.125\n"
BODY = CLEAN[4:]
GERMAN = BODY.replace(",", ";").replace(".", ",")
SAME = {
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + CLEAN,
    "utf-16": ("Größe\tHöhe\n" + GERMAN.replace(";", "\t")).encode("utf-16"),
    "cp1252": ("T (°C);U (µV)\n" + GERMAN).encode("cp1252"),
    "sep line": "sep=;\nx;y\n" + GERMAN,
    "no header": BODY,
    "no header, decimal commas": GERMAN,
    "spaces and decimal commas": GERMAN.replace(";", "  "),
    "pipes": "| x | y |\n|---|---|\n" + "".join(f"| {x} | {y} |\n" for x, y in zip(X, Y, strict=True)),
    "quoted": "".join(",".join(f'"{cell}"' for cell in line.split(",")) + "\n" for line in CLEAN.splitlines()),
    "quoted decimal commas": "x,y\n"
    + "".join(",".join(f'"{cell}"' for cell in line.split(";")) + "\n" for line in GERMAN.splitlines()),
    "title and metadata": "Spring, run 3\nOperator,Ann\nTemperature,20\n\n" + CLEAN,
    "units": "time,height\n(s),(m)\n" + BODY,
    "bare units": "time,height\ns,m\n" + BODY,
    "units in the header": "Y (m),X (s)\n" + "".join(f"{y},{x}\n" for x, y in zip(X, Y, strict=True)),
    "commented header": "# bench 2\n# y x\n" + "".join(f"{y} {x}\n" for x, y in zip(X, Y, strict=True)),
    "comments and blanks": CLEAN.replace("1.5", "\n# a note, with a comma\n,\n1.5"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "index column": ",a,b\n" + "".join(f"{k},{line}\n" for k, line in enumerate(BODY.splitlines())),
    "r row names": '"x" "y"\n'
    + "".join(f'"{k}" {line.replace(",", " ")}\n' for k, line in enumerate(BODY.splitlines(), 1)),
    "unused columns": "note,x,y\n"
    + "".join(f"{note},{line}\n" for note, line in zip(["a #1", "", "n/a", '"b, c"'], BODY.splitlines(), strict=True)),
    "hash labels": "id,x,y\n" + "".join(f"#{k},{line}\n" for k, line in enumerate(BODY.splitlines())),
    "a setting above bare data": "Temp,21\n\n" + BODY,
    "units with digits": "x,y\n1/s,10^3 m\n" + BODY,
    "remarks of several words": "x y note\n" + BODY.replace(",", " ").replace("\n", " very good\n"),
    "pandas": "      x      y\n" + "".join(f"{k}  {x:>4}  {y:>5}\n" for k, (x, y) in enumerate(zip(X, Y, strict=True))),
    "remark": BODY.replace("2.25", "2.25,checked"),
    "other spellings": "x,y\n1/2,225%\n1 1/2,31e-1\n+2.750,−4\n4.,0.7125×10^1\n",
    "spaced names": "wing span   body mass\n" + BODY.replace(",", "       "),
}


def fit_of(content, folder, **options):
    (folder / "data.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return exactreg.fit(folder / "data.csv", **options)


@pytest.mark.parametrize("name", SAME)
def test_a_file_as_people_save_it_gives_the_clean_result(name, tmp_path):
    assert fit_of(SAME[name], tmp_path).to_dict()["solution"] == ["11023/17720", "3031/4430"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("x,y\n1,2\n2,\n3,5\n", r"line 3, column 2 \('y'\): the cell is empty"),
        ("x,y\n1,2\n2,n/a\n3,5\n", "line 3.*n/a"),
        ("x,y\nNA,NA\n2,3\n3,5\n", "line 2"),
        ("x,y\nfoo,bar\n2,3\n3,5\n", "line 2"),
        ("1,2o\n2,3\n3,5\n", "line 1.*2o"),
        ("1,2 (checked)\n2,3\n3,5\n", "line 1"),
        ("1.2\n2,3\n3,5\n4,4\n", "line 1"),
        ("x,y\n#N/A,2\n2,3\n3,5\n", "line 2.*#N/A"),
        ("x,y\n1,2\n2,3,5\n3,5\n", "line 3: it has 3 cells"),
        ("x y z\n1 2 3\n2 3\n3 5 4\n", "line 3: it has only 2"),
        ("x,y\n2024-01-02,1\n2024-01-03,2\n", "not a number"),
        ("x,y\n1,(5)\n2,3\n3,4\n", "not a number"),
        ("x,y\n1,2e\n2,3\n3,4\n", "not a number"),
        ("x;y\n1;1,234\n2;2,345\n", "line 2.*1,234.*--decimal-mark"),
        ("x;y\n1.000;0,5\n2.000;2,5\n", "1.000.*--decimal-mark"),
        ("x;y\n1;0,5\n2;2,5\n3;3.5\n", "line 4.*decimal comma"),
        ('x,y,z\n1,2,"a\n2,3,b\n3,4,c\n', "quotation mark"),
        ("x,y\n1,2\n2,3\nTotal,5\n", "line 4"),
        ("name,x,y\na,1,2\nb,2,3\nTotal,3,5\n", "line 4: 'Total' marks a summary"),
        ("x y\n1 2 7\n2 3 9\n3 5 1\n", "line 2: it has 3 cells"),
        ("x   y   note\n1   2   a\n2       7 retries\n3   5   b\n", "line 3, column 2.*empty"),
        ("x   y   z\n1   2   a\n2   3   b\n    4   7\n", "line 4, column 1.*empty"),
        ("x,y\n1,2\n###,3\n3,5\n", "line 3"),
        ("x,y\n1,2\n#####,#####\n3,5\n", "line 3"),
        ("x;y\n1;1.234\n2;2.345\n3;987\n", "--decimal-mark"),
        ("x,y\n01/2024,1\n02/2024,2\n", "not a number"),
        ("l,2O\n2,3\n3,5\n", "line 1"),
        ("name,x,y\nAl,,\nb,1,2\nc,2,3\n", "line 2"),
        ("t,x\n1,2\n2,3\n", "ambiguous.*--y"),
        ("mass,length,period\n1,2,3\n", "'mass', 'length', 'period'"),
        ("", "empty"),
        (b"\x89PNG\0\0", "not a text file"),
        (b"PK\x03\x04broken", "spreadsheet"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_an_error_with_its_place(content, message, tmp_path):
    with pytest.raises(exactreg.InputError, match=message):
        fit_of(content, tmp_path)


@pytest.mark.parametrize(
    ("cells", "mark", "first"),
    [
        (["1,234", "2,5"], None, "617/500"),
        (["1,234", "2,345.5"], None, "1234"),
        (["1.234,5", "2"], None, "2469/2"),
        (["1 234", "2'000"], None, "1234"),
        (["1,234", "2"], "point", "1234"),
        (["1,234", "2"], "comma", "617/500"),
    ],
)
def test_the_column_or_the_option_settles_the_mark(cells, mark, first, tmp_path):
    assert fit_of(f"x;y\n{cells[0]};1\n{cells[1]};2\n", tmp_path, decimal_mark=mark).to_dict()["design"][0][1] == first


@pytest.mark.parametrize("options", [{}, {"detail": "answer"}])
def test_skipped_rows_are_named(options, tmp_path):
    fit = fit_of("x,y\n1,2\n2,\n3,6\n?,1\n", tmp_path, skip_incomplete=True, **options)
    assert list(fit.beta) == [0, 2] and "Lines 3 and 5 are incomplete" in words(fit)


def test_choosing_columns(tmp_path):
    content = "Mass,length (cm),period,sd\n1,2,3,1\n2,3,5,2\n3,5,6,1\n4,4,9,2\n"
    by_name = fit_of(content, tmp_path, x="mass,length", y="period", weights="1/sd^2")
    assert by_name.beta == fit_of(content, tmp_path, x="1,2", y="3", weights="1,1/4,1,1/4").beta
    assert by_name.beta == fit_of(content, tmp_path, y="period", basis="1, Mass, length", weights="1/sd^2").beta
    assert "t is the column “period”" in words(by_name)


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_spreadsheets(suffix, tmp_path):
    with pd.ExcelWriter(path := tmp_path / f"data.{suffix}") as book:
        pd.DataFrame({"x": [0.1 + 0.2, 1.234], "y": [1, 2], "when": [datetime.date(2024, 1, 2)] * 2}).to_excel(
            book, sheet_name="A", startrow=2, startcol=1, index=False
        )
        pd.DataFrame({"x": [1, 2], "y": [3, "#N/A"]}).to_excel(book, sheet_name="B", index=False)
    assert [row[1] for row in exactreg.fit(path, sheet="a").to_dict()["design"]] == ["3/10", "617/500"]
    with pytest.raises(exactreg.InputError, match="--sheet"):
        exactreg.fit(path)
    with pytest.raises(exactreg.InputError, match="line 3, column 2"):
        exactreg.fit(path, sheet=2)


@pytest.mark.parametrize("faulty", [[2, "=A3*2"], ["=A2+1", "=A3*2"], ["#N/A", "#DIV/0!"]])
def test_errors_and_formulas_without_values_are_never_passed_over(faulty, tmp_path):
    book = openpyxl.Workbook()
    for row in (["x", "y"], [1, 2], faulty, [3, 5]):
        book.active.append(row)
    book.save(tmp_path / "data.xlsx")
    with pytest.raises(exactreg.InputError, match="line 3"):
        exactreg.fit(tmp_path / "data.xlsx")


cells = st.from_regex(r"\A[-+]?([0-9]{1,12}\.?[0-9]{0,9}|\.[0-9]{1,5})(e-?[0-9])?\Z")


@given(st.lists(cells, min_size=1, max_size=5))
def test_long_columns_are_read_exactly(tmp_path_factory, texts):
    column = texts * 200
    fit = fit_of("x,y\n" + "".join(f"{text},1\n" for text in column), tmp_path_factory.mktemp("long"))
    assert Fraction(fit.to_dict()["gram"][1][1]) == sum(Fraction(text) ** 2 for text in column)


@given(
    st.sampled_from(list(SAME.values())),
    st.lists(st.tuples(st.integers(0, 80), st.binary(max_size=3), st.integers(0, 4)), max_size=4),
)
def test_a_mutated_file_gives_a_fit_or_an_error(tmp_path_factory, content, edits):
    content = content if isinstance(content, bytes) else content.encode()
    for position, inserted, removed in edits:
        content = content[:position] + inserted + content[position + removed :]
    try:
        assert fit_of(content, tmp_path_factory.mktemp("mutated")).text()
    except exactreg.Error as error:
        assert "data.csv" in str(error)
