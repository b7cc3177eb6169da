"""Text tables in the variants that real files have."""

import numpy as np
import pytest
from fuzzing import assert_loads_or_raises_retrofit_error, byte_edits
from hypothesis import given
from numpy.testing import assert_array_equal

import retrofit
from retrofit import RetrofitError
from retrofit.storage import word2vec_text

KEYS = ["cat", "dog", "émeu"]
VALUES = np.array([[0.5, -1.25, 3], [0.001, 2, -0.75], [4, 0, 1.5]], np.float32)
CLEAN_TEXT = "cat 0.5 -1.25 3.0\ndog 0.001 2.0 -0.75\némeu 4.0 0.0 1.5\n"
VARIANTS = {
    "clean": lambda text: text,
    "tabs": lambda text: text.replace(" ", "\t"),
    "tab after the key": lambda text: text.replace("t ", "t\t").replace("g ", "g\t"),
    "runs of spaces": lambda text: text.replace(" ", "   "),
    "trailing spaces": lambda text: text.replace("\n", " \n"),
    "indented": lambda text: "  " + text.replace("\n", "\n  "),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "BOM": lambda text: "\ufeff" + text,
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "no last newline": str.rstrip,
    "other numerals": lambda text: (
        text.replace("0.5", "+.5").replace("0.001", "1E-03").replace(".0 ", ". ")
    ),
}


@pytest.fixture(params=[1 << 20, 70], ids=["one chunk", "many chunks"])
def chunk_size(request, monkeypatch):
    monkeypatch.setattr(word2vec_text, "_CHUNK_BYTES", request.param)


@pytest.mark.usefixtures("chunk_size")
@pytest.mark.parametrize("header", ["", "3 3\n"])
@pytest.mark.parametrize("variant", VARIANTS)
def test_formatting_variants_give_the_same_table(variant, header, write_file):
    table = retrofit.load(write_file("a.txt", VARIANTS[variant](header + CLEAN_TEXT)))
    assert table.index_to_key == KEYS
    assert_array_equal(table.vectors, VALUES)


UNUSUAL_KEYS = [
    ". . .",
    "new york",
    "route 66",
    "\xa0",
    "a\xa0b",
    "\x85",
    "a\u2028b",
    '"',
    "#",
    "nan",
]


@pytest.mark.parametrize("header", ["", "4 3\n"])
@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize("key", [*UNUSUAL_KEYS, "null", "1990", "[", "1,5", "<unk>"])
def test_keys_are_kept_as_written(key, is_first, header, write_file):
    row = f"{key} 0.25 0.75 0.125\n"
    table = retrofit.load(
        write_file("a.txt", header + (row + CLEAN_TEXT if is_first else CLEAN_TEXT + row))
    )
    assert table.index_to_key == ([key, *KEYS] if is_first else [*KEYS, key])
    assert table[key].tolist() == [0.25, 0.75, 0.125]


def test_duplicate_key_keeps_its_first_row_and_is_reported(write_file):
    path = write_file("a.txt", f"4 3\n{CLEAN_TEXT}cat 9 9 9\n")
    assert_array_equal(retrofit.load(path).vectors, VALUES)
    for source in path, retrofit.load(path):
        assert retrofit.fit(source, {"cat": ["dog"]}).report.left_out == {"repeated keys": 1}


@pytest.mark.usefixtures("chunk_size")
@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("5 3\n" + CLEAN_TEXT, "declares 5 rows, but the file has 3"),
        ("2 3\n" + CLEAN_TEXT, "declares 2 rows, but the file has 3"),
        ("3 3\n" + CLEAN_TEXT[:-9], "declares 3 rows; 2 are complete"),
        (CLEAN_TEXT + "fox 1.0 2.0\n", "line 4: 'fox' has 2 values"),
        (CLEAN_TEXT + "fox 1.0\n", "line 4: 'fox' has 1 values"),
        (CLEAN_TEXT + "fox\n", "line 4: 'fox' has 0 values"),
        (CLEAN_TEXT + "fox 1.0 2.0 3.0 4.0\n", "line 4: 'fox' has 4 values"),
        (CLEAN_TEXT + "fox 1.0 two 3.0\n", "line 4: 'two', in 'fox', is not a number"),
        (CLEAN_TEXT + "fox 1.0 null 3.0\n", "line 4: 'null'"),
        (CLEAN_TEXT + "fox 1.0 nan 3.0\n", "'fox' has a NaN"),
        (CLEAN_TEXT + "fox 1.0 -inf 3.0\n", "'fox' has a NaN"),
        (CLEAN_TEXT + "fox 1.0 1e99 3.0\n", "'fox' has a NaN"),
        (CLEAN_TEXT.replace(".", ","), "line 1: '0,5' has a decimal comma"),
        (CLEAN_TEXT.replace(" ", ","), "not commas"),
        (CLEAN_TEXT.encode("cp1252"), "line 3.*not UTF-8.*encoding="),
        (CLEAN_TEXT.encode("utf-16"), "UTF-16"),
        ("a 0.11 0.22\nb 0.5 0.33 0.44\n", "line 2: 'b' has 3 values.*tab after the key"),
        ("2 2\na 0.11 0.22\nb 0.5 0.33 0.44\n", "line 3: 'b' has 3 values"),
        ("a 0.11 0.22\nb 1.5 0.33 0.44\n", "line 2: 'b' has 3 values"),
        ("a 0.11 0.22\nb 0 0.33 0.44\n", "line 2: 'b' has 3 values"),
        ("a\t1\t2\nb\tabout 3\t4\n", "line 2.*about.*contain a tab"),
        ("a\t0.1\t0.2\nb\t7\t0.3\t0.4\n", "line 2.*surplus column"),
        ("a 1 2\nb 3 4 5\n", "line 2: 'b' has 3 values"),
        ("2 2\na 1 2 3\nb 4 5 6\n", "line 2: 'a' has 3 values"),
        (CLEAN_TEXT + "fox 0.1 0.2 0.3 owl 0.4 0.5 0.6\n", "line 4: 'fox' has 6 values"),
        ("2 9\nhot 1:0.25 4:0.5\nchâud 2:0.125\n", "line 2: '1:0.25'"),
        ("0.125\t-0.5\t0.75\n0.25\t-0.375\t0.625\n", "no words"),
        ("1 0 1\n0 1 1\n1 1 0\n", "no words"),
        (CLEAN_TEXT * 2 + "fox 1 2\x1c3 4\n", "line 7"),
        ("", "empty"),
        ("0 3\n", "no vectors"),
        ("999999999999 3\n" + CLEAN_TEXT, "the limits are"),
        ("3 999999999\n" + CLEAN_TEXT, "the limits are"),
        ("199999999 60000\n" + CLEAN_TEXT, "has 3 values"),  # Must not allocate 48 TB.
    ],
)
def test_errors_name_the_file(content, message, write_file):
    with pytest.raises(RetrofitError, match=f"(?s)a.txt.*{message}"):
        retrofit.load(write_file("a.txt", content))


@pytest.mark.parametrize(
    ("content", "key"),
    [
        ("2 2\nroute 66 1 2\nb 3 4\n", "route 66"),
        ("2 2\nweb 2.0 1.000 2.000\nb 3 4\n", "web 2.0"),
        ("b 3 4\nlevel 0.5\t1 2\n", "level 0.5"),
        ("b\t3\t4\nlevel 0.5\t1\t2\n", "level 0.5"),
        ("17 1 2\n4 3 4\n", "17"),
        ("2 2\n0.5 1 2\n-1 3 4\n", "0.5"),
    ],
)
def test_key_that_ends_in_a_number(content, key, write_file):
    assert retrofit.load(write_file("a.txt", content))[key].tolist() == [1, 2]


@pytest.mark.usefixtures("chunk_size")
@pytest.mark.parametrize(("value", "cut_length"), [("1.25e-05", 4), ("0.123456", 1)])
def test_truncated_last_value_of_a_fixed_format_raises(value, cut_length, write_file):
    content = "\n".join(key + f" {value}" * 6 for key in KEYS)
    assert retrofit.load(write_file("a.txt", content)).index_to_key == KEYS
    with pytest.raises(RetrofitError, match="line 3: the last value"):
        retrofit.load(write_file("a.txt", content[:-cut_length]))


def test_missing_last_line_ending_is_reported(write_file):
    path = write_file("a.txt", CLEAN_TEXT.rstrip())
    ((reason, count),) = retrofit.fit(path, {"cat": ["dog"]}).report.left_out.items()
    assert ("truncated" in reason, count) == (True, 1)
    assert not retrofit.fit(retrofit.load(path, limit=2), {"cat": ["dog"]}).report.left_out


@pytest.mark.parametrize("line_ending", ["\n", "\r\n", ""])
def test_line_limit_is_exact(line_ending, write_file):
    line = "x" * ((4 << 20) - 6) + " 1 2 3"
    assert len(retrofit.load(write_file("a.txt", CLEAN_TEXT + line + line_ending))) == 4
    with pytest.raises(RetrofitError, match="line of over 4 MiB"):
        retrofit.load(write_file("a.txt", CLEAN_TEXT + "x" + line + line_ending))


def test_row_limit_is_checked_before_parsing(write_file, monkeypatch):
    monkeypatch.setattr(word2vec_text, "MAX_ROWS", 3)
    with pytest.raises(RetrofitError, match="over 3 rows"):
        retrofit.load(write_file("a.txt", CLEAN_TEXT + "broken\n"))


@pytest.mark.parametrize("encoding", ["no-such-encoding", "hex"])
def test_unknown_encoding_raises(encoding, write_file):
    with pytest.raises(RetrofitError, match="Unknown encoding"):
        retrofit.load(write_file("a.txt", CLEAN_TEXT), encoding=encoding)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_explicit_encoding(encoding, write_file):
    path = write_file("a.txt", CLEAN_TEXT.encode(encoding))
    assert retrofit.load(path, encoding=encoding).index_to_key == KEYS


@pytest.mark.parametrize("header", ["", "4 3\n"])
def test_limit_stops_before_later_rows(header, write_file):
    table = retrofit.load(write_file("a.txt", header + CLEAN_TEXT + "broken\n"), limit=2)
    assert_array_equal(table.vectors, VALUES[:2])


@pytest.mark.parametrize(
    "content",
    [b"2 3\ncat 0.5 -1e3 2\nroute 66 1 2 3\n", b"cat 0.5 -1e3 2\ndog\t1 2 .3", b"1 2.5\n  3\n"],
    ids=["header", "headerless", "one value"],
)
@given(edits=byte_edits)
def test_fuzz_text_file(content, tmp_path, edits):
    assert_loads_or_raises_retrofit_error(retrofit.load, tmp_path / "a.txt", content, edits)
