"""Files as people save them give the right points, or an error that says what to do."""

import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lofref.reading import read_table

POINTS = [[3, 2], [3.5, 12], [4.7, -4.1]]
PLAIN = "r,d\n3,2\n3.5,12\n4.7,-4.1\n"
NAMED = "name,r,d\nAnn,3,2\nBob,3.5,12\nCy,4.7,-4.1\n"
NUMBERS, NAMES = [1, 2, 3], ["Ann", "Bob", "Cy"]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("reading") / "points.csv"

    def read(content, **options):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, **options)

    return read


SAME_POINTS = {
    "plain": (PLAIN, NUMBERS),
    "no header": (PLAIN[4:], NUMBERS),
    "BOM and no header": ("\ufeff" + PLAIN[4:], NUMBERS),
    "Windows line ends": (PLAIN.replace("\n", "\r\n"), NUMBERS),
    "tabs": (NAMED.replace(",", "\t"), NAMES),
    "decimal commas": (NAMED.replace(",", ";").replace(".", ","), NAMES),
    "decimal commas, no header": ("3;2\n3,5;12\n4,7;-4,1", NUMBERS),
    "quoted decimal commas": ('r,d\n3,2\n"3,5",12\n"4,7","-4,1"', NUMBERS),
    "spaces and a typographic minus": ("r , d\n 3, 2\n3.5 , 12\n4.7, −4.1", NUMBERS),
    "titles": ("Survey 2024\nRows,3\nBy,Ann\n\n" + NAMED, NAMES),
    "title right above the header": ("Survey,,\n" + PLAIN, NUMBERS),
    "title and no header": ("Survey\n\n" + PLAIN[4:], NUMBERS),
    "empty rows and columns": (",,\n,r,d,\n,3,2,\n\n,3.5,12,\n,4.7,-4.1,\n,,,\n", NUMBERS),
    "a title and trailing separators": ("Survey\n" + PLAIN.replace("\n", ",\n"), NUMBERS),
    "names and no header": (NAMED[9:], NAMES),
    "R's write.csv": ('"","r","d"\n"1",3,2\n"2",3.5,12\n"3",4.7,-4.1', ["1", "2", "3"]),
    "R's write.table": ('"r"\t"d"\n"4"\t3\t2\n"9"\t3.5\t12\n"2"\t4.7\t-4.1', ["4", "9", "2"]),
    "pandas, filtered": (",r,d\n5,3,2\n8,3.5,12\n9,4.7,-4.1", ["5", "8", "9"]),
    "pandas, unnamed columns": (",0,1\n0,3,2\n1,3.5,12\n2,4.7,-4.1", ["0", "1", "2"]),
    "pandas, no header": ("0,3,2\n1,3.5,12\n2,4.7,-4.1", ["0", "1", "2"]),
    "pandas, saved twice": (",Unnamed: 0,r,d\n0,0,3,2\n1,1,3.5,12\n2,2,4.7,-4.1", ["0", "1", "2"]),
    "row numbers and names": (",name,r,d\n1,Ann,3,2\n2,Bob,3.5,12\n3,Cy,4.7,-4.1", NAMES),
    "an id column": ("r,Sample ID,d\n3,007,2\n3.5,31,12\n4.7,12,-4.1", ["007", "31", "12"]),
    "a zero byte in a text": (NAMED.replace("Ann", "A\0").replace("Bob", "A\0"), NUMBERS),
    "repeated names": (NAMED.replace("Bob", "Ann"), NUMBERS),
    "semicolons in a text": ("r,d,tags\n3,2,a;b\n3.5,12,a;b\n4.7,-4.1,c;d", NUMBERS),
    "dates": ("on;r;d\n1.2.2024;3;2\n1.2.2024;3,5;12\n3.2.2024;4,7;-4,1", NUMBERS),
}


@pytest.mark.parametrize(("content", "names"), SAME_POINTS.values(), ids=SAME_POINTS)
def test_ordinary_forms_give_the_same_points(read, content, names):
    points = read(content).points
    assert points.to_numpy().tolist() == POINTS
    assert points.index.tolist() == names


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (NAMED.replace("3.5", "n/a"), "Row 3, column 2 (r) holds 'n/a'"),
        (NAMED.replace("3.5", ""), "Row 3, column 2 (r) is empty"),
        (NAMED.replace("3.5", "inf"), "Row 3, column 2 (r) holds 'inf'"),
        (NAMED.replace("3.5", "3_5"), "Row 3, column 2 (r) holds '3_5'"),
        (NAMED.replace("3.5", "3\x005"), "Row 3, column 2 (r) holds '3\ufffd5'"),
        (NAMED.replace(",12", ""), "Row 3, column 3 (d) is empty"),
        (NAMED.replace("3,2", "lost,lost"), "Row 2, column 2 (r) holds 'lost'"),
        (PLAIN[4:].replace("3,2", "3,two"), "Row 1, column 2 holds 'two'"),
        ('x\n1\n""\n4', """Row 3, column 1 (x) holds '""'."""),
        ("NA\n1\n2\n4", "Row 1, column 1 holds 'NA'"),
        ("r,d\n1,NA\n2,5\n4,NA\n8,NA", "Row 2, column 2 (d) holds 'NA'"),
        ("r,d\n1,$5\n3,$6\n4,$9", "Row 2, column 2 (d) holds '$5'"),
        ("r;d\n1,5;2\n1.400;3\n2,5;4", "Row 3, column 1 (r) holds '1.400'"),
        (PLAIN + "1,5,2,5", "Row 5 has more cells than the header"),
        ("name,r\nAnn,3,5\nBob,4,7\nCy,1,2", "Row 2 has more cells than the header"),
        (NAMED + "Total,11.2,9.9", "Row 5 ('Total') looks like a summary"),
        (NAMED.replace("Ann", "Total"), "Row 2 ('Total') looks like a summary"),
        (PLAIN + "1,2\n" * 300 + "1,2,3,4,5", "Row 305 has more cells than the header"),
        (NAMED.replace("Bob", '"Bob'), "stray quotation mark"),
        (NAMED.replace("Ann", '"Ann').replace("Cy", '"Cy"'), "stray quotation mark"),
        ("name,mass,x\nA,2kg,1\nB,40kg,5\nC,900kg,2", "Row 2, column 2 (mass) holds '2kg'"),
        ("mass,x\n2kg,1\n40kg,5\n900kg,2", "Row 2, column 1 (mass) holds '2kg'"),
        ("mass\n2kg\n40kg\n900kg", "Row 2, column 1 (mass) holds '2kg'"),
        ("v,x\n5 km/h,1\n7 km/h,5", "Row 2, column 1 (v) holds '5 km/h'"),
        ("area,x\n12m2,1\n70m2,5", "Row 2, column 1 (area) holds '12m2'"),
        ("x,fee\n1,EUR 12\n5,EUR 70", "Row 2, column 2 (fee) holds 'EUR 12'"),
        ("r,d\n", "No column of numbers"),
        ("\n \n", "The file is empty"),
    ],
)
def test_errors_name_the_cause(read, content, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        read(content)


@pytest.mark.parametrize(
    ("content", "option", "value", "first_column"),
    [
        ("x\n1,5\n2,7\n4", "separator", ";", [1.5, 2.7, 4]),
        ("Title\n1,5\n3,7\n4,1", "separator", ",", [1, 3, 4]),
        ("x\ty\n1,500\t1\n2,250\t2", "decimal", ",", [1.5, 2.25]),
        ("x;y\n1.500;1\n2.250;2", "decimal", ".", [1.5, 2.25]),
        ("town;pop\nA;1,200\nB;950\nC;12,500", "decimal", ".", [1200, 950, 12500]),
        ("town\tpop\nA\t1.200\nB\t950\nC\t12.500", "decimal", ",", [1200, 950, 12500]),
        ("pop\n1.200\n950\n12.500", "decimal", ",", [1200, 950, 12500]),
        ('pop,x\n"1,200.5",1\n"1,250,000",2.5', "decimal", ".", [1200.5, 1250000]),
        ("pop;x\n1 200,5;1\n1’250;2", "decimal", ",", [1200.5, 1250]),
        ("country,2021,2020,2019\nA,5,6,7\nB,2000,9,1", "header", 1, [5, 2000]),
        ("country,1990,2020,2005\nA,5,6,7\nB,7,9,1", "header", 1, [5, 7]),
        ("nm,400,450,500\nA,0.5,0.6,0.7\nB,0.7,0.9,0.1", "header", 1, [0.5, 0.7]),
        ("no,yes\n12,3\n7,9\n30,1", "columns", ["no", "yes"], [12, 7, 30]),
        ("land,2019,2020\nA,5,6\nB,7,9", "header", 1, [5, 7]),
        ("0,1\n3.0,2.0\n3.5,1.0", "header", 1, [3, 3.5]),
        ("0,1\n1.5,20\n2.25,31", "header", 1, [1.5, 2.25]),
        ("x y\n1.5   20\n2.5   31", "separator", " ", [1.5, 2.5]),
        ("x,y\n1,2\n5,6".encode("utf-16-le"), "encoding", "utf-16-le", [1, 5]),
        ("0,1,2\n5,5,5\n7,1,2", "header", 0, [0, 5, 7]),
        ("name,x,2020\nA,5,6\nB,7,9", "header", 1, [5, 7]),
        ("größe\n1\n5".encode("cp1252"), "encoding", "cp1252", [1, 5]),
        ("title,x\nEmma,4\n1984,6\nUlysses,9", "columns", ["X"], [4, 6, 9]),
    ],
)
def test_what_is_ambiguous_is_refused_with_the_option_that_settles_it(
    read, content, option, value, first_column
):
    with pytest.raises(ValueError, match=f"--{option}"):
        read(content)
    assert read(content, **{option: value}).points.iloc[:, 0].tolist() == first_column


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("Survey\n\n" + PLAIN, "Skipped the titles above row 3."),
        (PLAIN[4:], "No header: row 1 is the first point."),
        ("x\n\n1\n  \n5\n6", "Empty rows skipped: 2."),
        ("x,y\n1,\n5,\n6,", "Not used: y (empty)."),
        ("t,y\n1,5\n2,9\n3,4", "Warning: t counts the rows."),
        ("x,y\n2,1\n3,1\n4,1\n6,2\n15,5", "Warning: row 6 is the sum"),
    ],
)
def test_what_is_skipped_or_doubtful_is_noted(read, content, note):
    assert note in " ".join(read(content).notes)


@pytest.mark.parametrize(
    ("content", "coordinates"),
    [
        ("site,NO,O3\nA,12,3\nB,40,5\nC,33,1", ["NO", "O3"]),
        ("NO,O3\n12,3\n33,5\n40,1", ["NO", "O3"]),
        ("index,x\n101.5,3\n99.2,5", ["index", "x"]),
        ("ID,OD\n1.5,3\n2.25,5", ["ID", "OD"]),
        ("point,x\n3,3\n3,5\n1,9", ["point", "x"]),
        ("NO,x\n1,3\n2,5\n3,9", ["x"]),
        ("No.,x\n101,3\n105,5", ["x"]),
        ("firm,class,x\n3M,1st,3\nAcme,2nd,5\nBolt,3rd,9", ["x"]),
    ],
)
def test_the_cells_decide_whether_a_column_is_a_label(read, content, coordinates):
    assert list(read(content).points) == coordinates


def test_unused_columns_of_one_name_are_all_kept(read):
    others = read("x,note,note\n1,a,b\n5,a,b").others
    assert (list(others), others.to_numpy().tolist()) == (["note"] * 2, [["a", "b"]] * 2)


@pytest.mark.parametrize(
    "content", ["x,y\n1.234,5\n2.5,7", "x\n1.234\n2.500", "x;y\n1,234;5\n2,5;7"]
)
def test_three_decimals_are_no_thousands_if_the_file_shows_it(read, content):
    assert read(content).points["x"].tolist() == [1.234, 2.5]


def test_columns_are_picked_by_name_or_number(read):
    table = read(NAMED.replace("3.5", "n/a"), columns=["3"])
    assert table.points.to_dict("list") == {"d": [2, 12, -4.1]}
    with pytest.raises(ValueError, match=re.escape("1 (name), 2 (r), 3 (d)")):
        read(NAMED, columns=["z"])
    with pytest.raises(ValueError, match="twice"):
        read(NAMED, columns=["r", "2"])


def test_nanosecond_times_keep_every_digit(read):
    times = [1_700_000_000_000_000_001, 1_700_000_000_000_000_004]
    assert read("t\n{}\n{}".format(*times)).points["t"].tolist() == times


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(*[st.floats(allow_nan=False, allow_infinity=False)] * 2), min_size=2),
    st.sampled_from([(",", "."), (";", ","), ("\t", ".")]),
    st.booleans(),
)
def test_whatever_pandas_writes_comes_back_to_the_last_bit(read, rows, marks, index):
    text = pd.DataFrame(rows, columns=["x", "y"]).to_csv(
        sep=marks[0], decimal=marks[1], index=index
    )
    assert np.array_equal(read(text).points, rows)


def test_workbook_with_notes_titles_and_an_offset_table(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Collected in", 2024])
    sheet = book.create_sheet("Data")
    for row in ["Survey"], [], [None, "name", "r", "d"]:
        sheet.append(row)
    for name, point in zip(NAMES, POINTS, strict=True):
        sheet.append([None, name, *point])
    book.save(tmp_path / "a.XLSX")
    table = read_table(tmp_path / "a.XLSX")
    assert table.points.to_numpy().tolist() == POINTS
    assert table.points.index.tolist() == NAMES
    with pytest.raises(ValueError, match="The sheets are 'Sheet', 'Data'"):
        read_table(tmp_path / "a.XLSX", sheet="Other")

    sheet["C5"] = "#DIV/0!"
    book.save(tmp_path / "b.xlsx")
    with pytest.raises(ValueError, match=re.escape("Row 5, column 3 (r) holds '#ERROR!'")):
        read_table(tmp_path / "b.xlsx")


@pytest.mark.parametrize(("name", "message"), [("a.xlsx", "not a readable"), ("a.xls", "as .xlsx")])
def test_files_that_are_no_workbook(tmp_path, name, message):
    (tmp_path / name).write_text(PLAIN)
    with pytest.raises(ValueError, match=message):
        read_table(tmp_path / name)


@pytest.mark.parametrize(
    ("limit", "name"),
    [
        ("rows.MAX_TEXT_MB", "a.csv"),
        ("columns.MAX_CELLS", "a.csv"),
        ("rows.MAX_UNPACKED_XLSX_MB", "a.xlsx"),
    ],
)
def test_size_limits(tmp_path, monkeypatch, limit, name):
    (tmp_path / "a.csv").write_text(PLAIN)
    pd.DataFrame(POINTS).to_excel(tmp_path / "a.xlsx")
    monkeypatch.setattr(f"lofref.reading.{limit}", 0)
    with pytest.raises(ValueError, match="the limit of 0"):
        read_table(tmp_path / name)
