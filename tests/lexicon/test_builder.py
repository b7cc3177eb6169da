import pytest

from retrofit import Lexicon, RetrofitError


def test_notes_count_dropped_items():
    senses = [
        {"synonyms": ["big", "large", "large", "small"], "frequency": 1},
        {"synonyms": ["large"], "frequency": 2},
    ]
    lexicon = Lexicon.from_dict({"big": senses, "small": {"antonyms": ["big"]}})
    assert lexicon["big"] == [{"frequency": 3, "synonyms": ["large"]}]
    assert lexicon.notes == {
        "words listed as their own term": 1,
        "synonyms that are also listed as antonyms": 1,
        "repeated terms": 1,
        "repeated senses": 1,
    }


def test_higher_layer_overrides_a_conflict():
    senses = [{"antonyms": ["cool", "well"]}, {"synonyms": ["cool"], "layer": 7}]
    assert Lexicon.from_dict({"sick": senses})["sick"] == [
        {"antonyms": ["well"]},
        {"synonyms": ["cool"], "layer": 1},
    ]


def test_link_limit_applies_as_links_are_added(monkeypatch, write_file):
    monkeypatch.setattr("retrofit.lexicon.builder.MAX_LINKS", 2)
    with pytest.raises(RetrofitError, match="more than 2 links"):
        Lexicon.load(write_file("a.csv", "word,synonyms\nbig,large\nhot,warm\ntv,telly\n"))


def test_link_limit_is_checked_before_a_dict_is_expanded():
    words = [f"w{index}" for index in range(10_000)]
    with pytest.raises(RetrofitError, match="more than 50,000,000 links"):
        Lexicon.from_dict(dict.fromkeys(words, words))
