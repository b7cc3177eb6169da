"""Format detection, and behaviour that all readers share."""

import gzip

import pytest
from fuzzing import assert_loads_or_raises_retrofit_error, byte_edits
from hypothesis import given
from samples import LEXICONS

import retrofit
from retrofit import Lexicon, RetrofitError

ENCODERS = {
    "clean": str.encode,
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "NFD": lambda text: text.replace("é", "e\u0301").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Windows-1252": lambda text: text.encode("cp1252"),
}


@pytest.mark.parametrize("variant", ENCODERS)
@pytest.mark.parametrize("name", LEXICONS)
def test_every_format_in_every_encoding_variant(name, variant, write_file):
    path = write_file(name, ENCODERS[variant](LEXICONS[name]))
    if name.endswith("jsonl") and variant in ("UTF-16", "Windows-1252"):
        with pytest.raises(RetrofitError, match="UTF-8"):
            Lexicon.load(path)
        return
    lexicon = Lexicon.load(path)
    (big,) = lexicon["big"]
    assert big["synonyms"] == ["large", "huge"]
    assert big.get("antonyms") == (["small"] if "small" in LEXICONS[name] else None)
    assert lexicon["café"][0]["synonyms"] == ["bistro"]


@pytest.mark.parametrize(
    "text",
    ["hot cold icy", "hot, cold, icy", '{"hot": ["cold", "icy"]}', "word,antonyms\nhot,cold;icy"],
)
def test_antonym_files_in_any_layout(text, write_file):
    expected = {"hot": [{"antonyms": ["cold", "icy"]}]}
    assert Lexicon.load(write_file("antonyms.txt", text)).to_dict() == expected
    merged = Lexicon.load({"big": ["large"]}, antonyms=write_file("b.txt", text))
    assert merged.without(["big"]).to_dict() == {"hot": [{"antonyms": ["cold", "icy"], "layer": 1}]}
    with pytest.raises(RetrofitError, match="only synonyms"):
        Lexicon.load("wordnet", antonyms=write_file("c.csv", "word,synonyms\nhot,cold"))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "", "empty"),
        ("a.csv", "word,synonyms\n", "empty"),
        ("a.csv", "big,large,small\n", "header row"),
        ("a.csv", "word,synonyms,antonims\nbig,large,small\n", "line 1.*Did you mean antonyms"),
        ("a.csv", "word,synonyms,antonyms\nbig,large,huge,small\n", "line 2 has more cells"),
        ("a.csv", "word,synonyms\nbig,large\n,huge\n", "line 3 has no word"),
        ("a.csv", 'word,synonyms\nbig,"large\nhot,warm\n', "quotes"),
        ("a.json", '{"big": ["large",]}', "line 1, column"),
        ("a.json", '{"big": {"synonims": ["large"]}}', "Did you mean 'synonyms'"),
        ("a.json", '{"big": {"synonyms": {"large": -1}}}', "not a number from 0"),
        ("a.dat", "UTF-8\nbig|2\n-|large\n", "line 2.*truncated"),
        ("a.txt", "a => b => c\n", "line 1"),
        ("a.txt", "usa\tunited states\n", "one phrase or several words"),
        ("a.txt", "word synonyms antonyms\nhot warm cold\n", "names its relations"),
        ("a.txt", "Wort,Synonyme,Antonyme\nhot,warm,cold\n", "names its relations"),
        ("a.txt", "hot\tcold\tantonym\nbig\tlarge\tsynonym\n", "names its relations"),
        ("a.csv", "word,synonym,type\nbig,small,antonym\n", "line 2 names a relation"),
        ("a.csv", "word,synonyms,opposite words\nbig,large,small\n", "Did you mean opposites"),
        ("a.csv", "word,synonyms,,antonyms\nbig,large,huge,small\n", "line 2 has more cells"),
        ("a.csv", "word,synonyms,antonyms\nbig,“large, huge”\n", "curly quotes"),
        ("a.json", '{"word": "big", "synonyms": ["large"]}', "keyed by headword"),
        ("a.json", '{"hot": "warm, boiling"}', "as a list"),
        ("a.txt", "a => b; c\n", "line 1.*commas"),
        ("a.txt", '"a","b"\n', "line 1.*quotes"),
        ("a.csv", "cluster\tcid\tword\nb:1\t0\ta\n", "line 1: expected a word"),
        ("a.txt", "cat 0.5 0.25\ndog 0.1 0.3\n", "table of vectors"),
        ("a.txt", "<html><body>Not found</body></html>", "HTML"),
    ],
)
def test_error_messages_name_the_file(name, text, message, write_file):
    with pytest.raises(RetrofitError, match=f"{name}.*{message}"):
        Lexicon.load(write_file(name, text))


@pytest.mark.parametrize("name", LEXICONS)
@given(edits=byte_edits)
def test_fuzz_every_format(name, tmp_path, edits):
    content = LEXICONS[name].encode()
    assert_loads_or_raises_retrofit_error(Lexicon.load, tmp_path / name, content, edits)


def test_pattern_applies_to_a_lexicon_object():
    entries = {"en_go": {"synonyms": ["en_move"], "forms": ["en_went"]}}
    lexicon = Lexicon.load(Lexicon.from_dict(entries), pattern="en_{word}")
    assert lexicon == Lexicon.load(entries, pattern="en_{word}")
    assert lexicon == {"go": [{"synonyms": ["move"], "forms": ["went"]}]}


def test_report_states_how_each_file_was_read(write_file):
    pairs = Lexicon.load(write_file("antonyms.txt", "hot cold"))
    spreadsheet = Lexicon.load(write_file("mine.csv", "word,synonyms\nhot,warm"))
    vectors = {"hot": [1, 0, 0], "cold": [1, 1, 0], "warm": [1, 0, 1]}
    report = retrofit.fit(vectors, pairs | spreadsheet).report
    assert "[lists: antonyms] antonyms.txt | [csv] mine.csv" in str(report)


@pytest.mark.parametrize(
    "name", ["sheet.csv", "mine.json", "solr.txt", "lists.txt", "inventory.csv"]
)
def test_long_run_of_spaces_is_one_space(name, write_file):
    text = (
        LEXICONS[name]
        .replace(" huge", " " * 30_000 + "huge")
        .replace(' "huge', " " * 30_000 + '"huge')
    )
    assert Lexicon.load(write_file(name, text))["big"][0]["synonyms"] == ["large", "huge"]


@pytest.mark.parametrize("name", ["sheet.csv", "solr.txt", "lists.txt", "inventory.csv"])
def test_markdown_code_fence_is_ignored(name, write_file):
    expected = Lexicon.load(write_file(name, LEXICONS[name]))
    assert Lexicon.load(write_file(name, f"```text\n{LEXICONS[name]}```\n")) == expected
