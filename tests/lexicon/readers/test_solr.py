from functools import partial
from itertools import product

import pytest
from fuzzing import assert_loads_or_raises_retrofit_error, byte_edits
from hypothesis import given

from retrofit import Lexicon, RetrofitError


def test_solr_rules_and_escapes(write_file):
    lexicon = Lexicon.load(
        write_file("synonyms.txt", "tv, telly\ni pod, i-pod => ipod\n1\\,000, k|0.5")
    )
    assert lexicon["telly"] == [{"synonyms": ["tv"]}]
    assert lexicon["i pod"] == [{"synonyms": ["ipod"]}]
    assert lexicon["1,000"] == [{"synonyms": {"k": 0.5}}]


@pytest.mark.parametrize("format_name", [None, "solr"])
@pytest.mark.parametrize(
    ("text", "head", "terms"),
    [
        ("c # sharp, csharp", "csharp", ["c # sharp"]),
        ("coca - cola, coke", "coke", ["coca - cola"]),
        (r"a\=>b, c", "c", ["a=>b"]),
        (r"a\\=>b, c", "a\\", ["b", "c"]),
        ("foo => bar\nfoo => baz", "foo", ["bar", "baz"]),
        ("医生，大夫、医师", "医生", ["大夫", "医师"]),
        ("电脑,计算机\n医生,大夫\n自行车，单车", "单车", ["自行车"]),
        ("sofa, couch\ntv, television\nfilm = movie", "film", ["movie"]),
        ("sofa, settee ⇒ couch", "settee", ["couch"]),
        ("sofa, settee -> couch", "settee", ["couch"]),
    ],
)
def test_rule_syntax(text, head, terms, format_name, write_file):
    lexicon = Lexicon.load(write_file("a.txt", text), format=format_name)
    assert lexicon[head] == [{"synonyms": terms}]


@pytest.mark.parametrize("line", ["tv, telly # devices", "film: movie", "tv; telly, set"])
def test_ambiguous_line_needs_an_explicit_format(line, write_file):
    path = write_file("a.txt", f"sofa, couch\nrug, carpet\n{line}\n")
    with pytest.raises(RetrofitError, match=r"a.txt, line 3"):
        Lexicon.load(path)
    assert line.split(",")[0] in Lexicon.load(path, format="solr")


def test_rule_expansion_is_limited(write_file):
    words = ", ".join(map("".join, product("abcdefghij", repeat=4)))
    with pytest.raises(RetrofitError, match=r"line 1.*99,990,000 links.*limit is 1,000,000"):
        Lexicon.load(write_file("a.txt", words))
    assert len(Lexicon.load(write_file("a.txt", f"{words} => word")).links) == 10_000


@pytest.mark.parametrize("format_name", [None, "solr"])
@given(edits=byte_edits)
def test_fuzz_solr(format_name, tmp_path, edits):
    content = "# note\ntv, telly\ni pod, i-pod => ipod\n1\\,000，k|0.5\n"
    load = partial(Lexicon.load, format=format_name)
    assert_loads_or_raises_retrofit_error(load, tmp_path / "a.txt", content.encode(), edits)
