import json

import pytest
from fuzzing import assert_loads_or_raises_retrofit_error, byte_edits
from hypothesis import given
from samples import LEXICONS

from retrofit import Lexicon, RetrofitError
from retrofit.lexicon.readers import wiktextract


def test_language_option_selects_one_language(write_file):
    dutch_entry = (
        '{"word": "big", "lang_code": "nl", "senses": [{"synonyms": [{"word": "varken"}]}]}'
    )
    path = write_file("a.jsonl", LEXICONS["wiktionary.jsonl"] + dutch_entry)
    with pytest.raises(RetrofitError, match="mixes languages"):
        Lexicon.load(path)
    assert Lexicon.load(path, language="nl").to_dict() == {"big": [{"synonyms": ["varken"]}]}


def encode_entry(senses, sense_index):
    """Return an entry whose only link is a synonym with this `sense_index`."""
    synonyms = [{"word": "Sitz", "sense_index": sense_index}]
    return json.dumps({"word": "Bank", "lang_code": "de", "senses": senses, "synonyms": synonyms})


def find_linked_positions(path):
    senses = Lexicon.load(path)["Bank"]
    return [position for position, sense in enumerate(senses) if "synonyms" in sense]


@pytest.mark.parametrize(
    ("sense_labels", "sense_index", "expected_positions"),
    [
        ("1 2 3", "2", [1]),
        ("1 2 3", "1, 3", [0, 2]),
        ("1 2 3 10", "2–10", [1, 2, 3]),
        ("1 2a 2b 3", "2", [1, 2]),
        ("1 2a 2b 3", "2b", [2]),
        ("1 2 3", "*", [0]),
        ("2.1 2.2", "2.2", [1]),
        ("1.1 1.2 1.3 1.10", "1.2-3", [1, 2]),
        ("1.1 1.2 1.3 1.10", "1.1,10", [0, 3]),
    ],
)
def test_string_sense_index_matches_labels(
    sense_labels, sense_index, expected_positions, write_file
):
    senses = [{"glosses": [label], "sense_index": label} for label in sense_labels.split()]
    path = write_file("de.jsonl", encode_entry(senses, sense_index))
    assert find_linked_positions(path) == expected_positions


@pytest.mark.parametrize(("sense_index", "expected_positions"), [(0, [0]), (2, [0, 1]), (3, [2])])
def test_integer_sense_index_counts_definitions(sense_index, expected_positions, write_file):
    inflection = {"glosses": ["plural"], "form_of": [{"word": "Ban"}]}
    senses = [inflection, {"glosses": ["a"]}, {"glosses": ["a", "subsense"]}, {"glosses": ["b"]}]
    path = write_file("fr.jsonl", encode_entry(senses, sense_index))
    assert find_linked_positions(path) == expected_positions


def test_link_to_missing_sense_is_counted_and_dropped(write_file):
    senses = [{"sense_index": "1.1", "antonyms": [{"word": "Stuhl"}]}]
    lexicon = Lexicon.load(write_file("pl.jsonl", encode_entry(senses, "2.1")))
    assert lexicon["Bank"] == [{"antonyms": ["Stuhl"]}]
    assert lexicon.notes == {"links to a missing sense_index": 1}


def test_dump_can_start_with_redirect(write_file):
    content = '{"title": "Big", "redirect": "big"}\n' + LEXICONS["wiktionary.jsonl"]
    assert list(Lexicon.load(write_file("dump.json", content))) == ["big", "café"]


def test_other_json_lines_raise(write_file):
    with pytest.raises(RetrofitError, match=r"line 3 is not a wiktextract entry.*'word'.*term"):
        Lexicon.load(write_file("a.jsonl", LEXICONS["wiktionary.jsonl"] + '{"term": "big"}\n'))


def test_line_limit_is_named(write_file, monkeypatch):
    monkeypatch.setattr(wiktextract, "MAX_LINE_BYTES", 1 << 20)
    path = write_file("a.jsonl", encode_entry([{"glosses": ["x" * (1 << 20)]}], 1))
    with pytest.raises(RetrofitError, match="line 1 is over 1 MiB, the limit"):
        Lexicon.load(path)


@given(edits=byte_edits)
def test_fuzz_wiktextract(edits, tmp_path):
    senses = [{"sense_index": "1.1", "id": 7}, {"glosses": ["a"], "form_of": [{"word": "b"}]}]
    content = f"{encode_entry(senses, '1.1-3, 2a')}\n{encode_entry(senses, 1)}\n".encode()
    assert_loads_or_raises_retrofit_error(Lexicon.load, tmp_path / "a.jsonl", content, edits)
