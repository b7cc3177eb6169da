import contextlib
import csv

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import retrofit
from retrofit import Lexicon, RetrofitError


def test_saved_spreadsheet_escapes_formulas(tmp_path):
    lexicon = Lexicon.from_dict({"=1+1": {"synonyms": ["@sum"], "definition": "-2"}})
    lexicon.save(tmp_path / "a.csv")
    _, row = csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    assert row == ["'=1+1", "'@sum", "", "'-2"]
    assert Lexicon.load(tmp_path / "a.csv").to_dict() == lexicon.to_dict()


characters = st.characters(codec="utf-8")


words = st.text(
    st.sampled_from("abN []“,，;；|()\\\"'=-+@#.1é\n") | characters.filter("\0".__ne__),
    min_size=1,
    max_size=6,
)


weights = st.sampled_from([0.25, 1, 1.125, 3, 1e-7])


terms = st.lists(words, max_size=3) | st.dictionaries(words, weights, max_size=3)


optional_fields = {
    "layer": st.integers(0, 2),
    "pos": st.sampled_from("nvar"),
    "frequency": weights,
    "antonyms": terms,
    "forms": st.just(["went"]),
}


senses = st.fixed_dictionaries({"synonyms": terms}, optional=optional_fields)


@pytest.mark.parametrize("name", ["a.json", "a.csv", "a.tsv.gz"])
@given(entries=st.dictionaries(words, st.lists(senses, max_size=3), min_size=1, max_size=3))
@example(entries={"aa": [{"synonyms": ["a"], "layer": 1}], " ": []})
def test_lexicons_round_trip(name, tmp_path, entries):
    lexicon = None
    with contextlib.suppress(RetrofitError):
        lexicon = Lexicon.from_dict(entries)
    assume(lexicon)
    lexicon.save(tmp_path / name)
    assert Lexicon.load(tmp_path / name).to_dict() == lexicon.to_dict()


@pytest.mark.parametrize("name", ["a.json", "a.csv"])
def test_merged_lexicon_gives_the_same_fit_after_a_round_trip(name, tmp_path, table, entries):
    first_word, second_word = table.index_to_key[:2]
    merged = Lexicon.from_dict(entries) | {first_word: {"antonyms": [second_word]}}
    merged.save(tmp_path / name)
    loaded = Lexicon.load(tmp_path / name)
    assert loaded == merged == Lexicon.from_dict(merged.to_dict())
    assert len(loaded.name.split(" | ")) == 2
    assert_allclose(
        retrofit.fit(table, loaded).vectors, retrofit.fit(table, merged).vectors, atol=1e-4
    )


@pytest.mark.parametrize("name", ["a.json", "a.csv"])
def test_link_targets_round_trip(name, tmp_path, write_file):
    text = "bank%0 shore%1\nshore%0 prop%0\nshore%1 bank%0\n"
    lexicon = Lexicon.load(write_file("ontology.txt", text))
    lexicon.save(tmp_path / name)
    assert Lexicon.load(tmp_path / name).links.target.tolist() == [2, -1, 0]


def test_large_cell_round_trips(tmp_path):
    lexicon = Lexicon.from_dict({"big": [f"term{index}" for index in range(20_000)]})
    lexicon.save(tmp_path / "a.csv")
    assert (tmp_path / "a.csv").stat().st_size > 128 << 10
    assert Lexicon.load(tmp_path / "a.csv") == lexicon
