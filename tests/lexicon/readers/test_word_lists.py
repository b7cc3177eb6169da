from functools import partial

import pytest
from fuzzing import assert_loads_or_raises_retrofit_error, byte_edits
from hypothesis import given

from retrofit import Lexicon, RetrofitError


def test_placeholders_align_synonym_and_antonym_files(write_file):
    synonyms = write_file("s.txt", "light bright\nlight\nlight airy\n")
    lexicon = Lexicon.load(
        synonyms, antonyms=write_file("a.txt", "light\nlight dark\nlight heavy\n")
    )
    assert lexicon["light"] == [
        {"synonyms": ["bright"]},
        {"antonyms": ["dark"]},
        {"synonyms": ["airy"], "antonyms": ["heavy"]},
    ]
    with pytest.raises(RetrofitError, match=r"disagree: .*s.txt, line 3.*a.txt has ended"):
        Lexicon.load(synonyms, antonyms=write_file("a.txt", "light\nlight heavy\n"))


@pytest.mark.parametrize(
    "text",
    [
        "big: large, huge",
        "big - large,huge\nbig - large,huge",
        "big：large，huge",
        "big\tlarge, huge",
        "big -> large\thuge",
        "big large huge  # sizes",
    ],
)
def test_head_separators_and_comments(text, write_file):
    assert Lexicon.load(write_file("a.txt", text)).to_dict() == {
        "big": [{"synonyms": ["large", "huge"]}]
    }


def test_phrases_and_parentheses_are_not_split(write_file):
    path = write_file("a.txt", "heart attack\tcardiac arrest\nusa\tunited states\n")
    assert Lexicon.load(path)["usa"] == [{"synonyms": ["united states"]}]
    path = write_file("a.csv", "word,synonyms\nreturn,form (1040)\n")
    assert Lexicon.load(path)["return"] == [{"synonyms": ["form (1040)"]}]


def test_antonym_pair_files(write_file):
    antonyms = write_file("antonyms.txt", "en_big en_small\nen_hot en_cold\n")
    synonyms = write_file("s.txt", "en_big en_large\n")
    merged = Lexicon.load(synonyms, antonyms=antonyms, pattern="en_{word}")
    assert merged["big"] == [{"synonyms": ["large"], "antonyms": ["small"]}]
    assert Lexicon.load(antonyms)["en_hot"] == [{"antonyms": ["en_cold"]}]


@pytest.mark.parametrize("line", ["tv, telly", "tv，telly", "tv = telly", "tv => telly"])
def test_delimiter_of_a_single_line_is_not_part_of_a_term(line, write_file):
    lexicon = Lexicon.load(write_file("a.txt", f"big large\nhot warm\n{line}\n"))
    assert lexicon["tv"] == [{"synonyms": ["telly"]}]


@pytest.mark.parametrize("format_name", [None, "lists"])
@given(edits=byte_edits)
def test_fuzz_word_lists(format_name, tmp_path, edits):
    content = "big: large, huge # note\nhot - warm\nheart attack\tinfarct\n"
    load = partial(Lexicon.load, format=format_name)
    assert_loads_or_raises_retrofit_error(load, tmp_path / "a.txt", content.encode(), edits)


def test_stray_comma_does_not_create_a_phrase(write_file):
    path = write_file("a.txt", "big large huge, vast\nhot warm\ntv telly\ncar auto\n")
    assert Lexicon.load(path)["big"] == [{"synonyms": ["large", "huge", "vast"]}]
