from collections.abc import Mapping

from retrofit import Lexicon


def test_merge_appends_senses_and_overrides_conflicts():
    first = Lexicon.from_dict({"sick": ["ill", "unwell"], "ill": ["sick", "poorly"]})
    merged = first | Lexicon.from_dict({"sick": {"synonyms": ["awesome"], "antonyms": ["ill"]}})
    assert merged.to_dict() == {
        "sick": [
            {"synonyms": ["unwell"]},
            {"synonyms": ["awesome"], "antonyms": ["ill"], "layer": 1},
        ],
        "ill": [{"synonyms": ["poorly"]}],
    }
    assert first["sick"] == [{"synonyms": ["ill", "unwell"]}]


def test_without_removes_heads_and_terms_in_any_case():
    lexicon = Lexicon.from_dict({"big": ["Large", "huge"], "large": ["vast"]})
    assert lexicon.without(["large"]).to_dict() == {"big": [{"synonyms": ["huge"]}]}
    assert lexicon.without("large").words == ["big", "huge"]


def test_lexicon_is_a_mapping():
    entries = {"go": [{"synonyms": ["move"]}], "up": [{"antonyms": ["down"]}]}
    lexicon = Lexicon.from_dict(entries)
    assert isinstance(lexicon, Mapping)
    assert dict(lexicon) == {**lexicon} == lexicon == entries
    assert list(lexicon.values()) == list(entries.values())
    assert (lexicon.get("down"), lexicon.get(1)) == (None, None)


def test_merge_keeps_the_lemmas_of_both_lexicons():
    first = Lexicon.from_dict({"leaf": {"synonyms": ["foliage"], "forms": ["leaves"]}})
    merged = first | {"leave": {"synonyms": ["depart"], "forms": ["leaves"]}} | first
    assert merged.forms == {"leaves": ["leaf", "leave"]}
    assert first.forms == {"leaves": ["leaf"]}


def test_merge_accepts_a_dict_on_either_side():
    entries, lexicon = (
        {"sick": ["ill", "unwell"]},
        Lexicon.from_dict({"ill": {"antonyms": ["sick"]}}),
    )
    assert (entries | lexicon)["sick"] == [{"synonyms": ["unwell"]}]
    assert (lexicon | entries)["ill"] == [{}]


def test_each_layer_keeps_its_name(write_file):
    first = Lexicon.load(write_file("a | b.txt", "big large")) | {"hot": ["warm"]}
    merged = first.without("hot") | Lexicon.load(write_file("c.txt", "tv telly"))
    names = merged.name.split(" | ")
    assert len(names) == 3
    assert names[merged["tv"][0]["layer"]].endswith("c.txt")
