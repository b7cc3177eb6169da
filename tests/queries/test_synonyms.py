import pickle

import numpy as np
import pytest

import retrofit
from retrofit import RetrofitError
from retrofit.methods.registry import METHODS
from retrofit.queries.synonyms import SynonymQueries


def list_words(results):
    return [word for word, _ in results]


@pytest.fixture(scope="module")
def english_model():
    table = retrofit.load("hf:sentence-transformers/all-MiniLM-L6-v2", words=[])
    glossary = retrofit.Lexicon.from_dict({"server": [{"synonyms": ["backend host"]}]})
    return retrofit.fit(table, retrofit.Lexicon.load("english") | glossary)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_gives_synonyms_and_antonyms(table, entries, method, tmp_path):
    model = retrofit.fit(table, entries, method=method)
    synonyms = model.find_synonyms("increase")
    assert set(list_words(synonyms[:2])) == {"grow", "expand"}
    assert not {"increase", "increases", "decrease", "decreases", "shrink"} & dict(synonyms).keys()
    assert synonyms == sorted(synonyms, key=lambda result: -result[1])
    assert all(type(score) is float and 0 < score <= 1 for _, score in synonyms)
    assert set(list_words(model.find_antonyms("hot", 3))) == {"cold", "chilly", "icy"}
    rules = model.export_synonyms(tmp_path / "synonyms.txt")
    assert set(rules["hot"]) == {"warm", "boiling"}


def test_context_sense_key_and_pos_select_senses(model):
    assert model.find_synonyms("bank", context="loan from the bank")[0][0] in ("lender", "treasury")
    assert model.find_synonyms("bank", context="river bank")[0][0] in ("shore", "slope")
    assert model.find_synonyms("bank#1")[0][0] in ("lender", "treasury")
    assert list_words(model.find_synonyms("bank", 1, pos="v")) == ["deposit"]


def test_empty_context_equals_no_context(model):
    assert model.find_synonyms("hot", context="") == model.find_synonyms("hot")


def test_word_without_similar_words_has_no_results(model):
    assert model.find_synonyms("unlisted3") == model.find_antonyms("unlisted3") == []
    assert model.find_synonyms("hot", 0) == []


@pytest.mark.parametrize("word", ["missing", "", "bank#9", "missing#0"])
def test_unknown_word_raises(model, word):
    for find_words in model.find_synonyms, model.find_antonyms:
        with pytest.raises(KeyError, match="not present"):
            find_words(word)


@pytest.mark.parametrize(
    "options", [{"topn": -1}, {"pos": "thing"}, {"position": 3}, {"inflect": "yes"}]
)
def test_invalid_argument_raises(model, options):
    with pytest.raises(RetrofitError, match=next(iter(options))):
        model.find_synonyms("hot", **options)


def test_unfitted_table_raises(table):
    with pytest.raises(RetrofitError, match="Fit them first"):
        SynonymQueries.from_table(retrofit.storage.read(table)).find_synonyms("hot")


def test_tagged_keys_are_returned_as_words(table, entries):
    vectors = {f"en_{word}": table[word] for word in table.index_to_key}
    model = retrofit.fit(vectors, entries, pattern="en_{word}")
    assert set(list_words(model.find_synonyms("hot", 2))) == {"warm", "boiling"}


def test_case_variants_and_misspellings_are_excluded(table, entries):
    vectors = {word: table[word] for word in table.index_to_key}
    vectors |= dict.fromkeys(["Expensive", "expensve", "Costly"], table["expensive"])
    model = retrofit.fit(vectors, entries)
    assert set(list_words(model.find_synonyms("expensive"))) == {"costly", "pricey"}


def test_results_follow_changes_to_the_table_and_survive_pickling(model):
    expected = model.find_synonyms("hot")
    assert pickle.loads(pickle.dumps(model)).find_synonyms("hot") == expected
    model.add_vectors(["tepid"], np.array([model["hot"]]))
    assert "hot" in list_words(model.find_synonyms("tepid"))


def test_export_skips_unknown_words_and_never_links_two_senses(model, tmp_path):
    path = tmp_path / "synonyms.txt"
    rules = model.export_synonyms(path, ["bank", "shore", "missing", "unlisted3", "bank"])
    assert list(rules) == ["bank", "shore"]
    assert "lender" in set(rules["bank"]) - set(rules["shore"])
    assert path.read_text().splitlines()[0] == f"bank => bank, {', '.join(rules['bank'])}"


@pytest.mark.parametrize("options", [{"words": ["missing"]}, {"min_score": 2}, {"words": [1]}])
def test_failed_export_keeps_the_file(model, write_file, options):
    path = write_file("synonyms.txt", "a, b\n")
    with pytest.raises(RetrofitError):
        model.export_synonyms(path, **options)
    assert path.read_text() == "a, b\n"


def test_english_substitution(english_model):
    def substitute(word, context):
        return list_words(english_model.find_synonyms(word, 3, context=context, inflect=True))

    assert "smart" in substitute("bright", "a bright student")
    assert "smart" not in substitute("bright", "a bright light")
    assert substitute("buy", "She bought a car")[0] == "purchased"
    assert "increasing" in substitute("rising", "prices are rising")
    assert "switch on" in list_words(english_model.find_synonyms("turn on"))


def test_english_antonyms(english_model):
    assert english_model.find_antonyms("cheap")[0][0] == "expensive"
    assert english_model.find_antonyms("car") == []


def test_affix_antonym_that_the_lexicon_lacks(table, entries):
    vectors = {word: table[word] for word in table.index_to_key}
    vectors = {"and": table["of"], "not": table["of"], **vectors, "unexpand": table["expand"]}
    model = retrofit.fit(vectors, entries)
    assert "unexpand" in list_words(model.find_antonyms("expand"))
    assert "unexpand" not in list_words(model.find_synonyms("expand"))


def test_antonym_with_a_similar_spelling_is_not_a_misspelling(table, entries):
    vectors = {word: table[word] for word in table.index_to_key}
    vectors |= dict.fromkeys(["and", "not"], table["of"])
    vectors |= dict.fromkeys(["encrypt", "decrypt"], -table["car"])
    assert list_words(retrofit.fit(vectors, entries).find_antonyms("encrypt")) == ["decrypt"]


def test_export_has_glossary_in_both_directions_and_inflects(english_model, tmp_path):
    words = ["server", "backend host", "sofa", "children", "the"]
    rules = english_model.export_synonyms(tmp_path / "synonyms.txt", words)
    assert {word: terms[0] for word, terms in rules.items()} == {
        "server": "backend host",
        "backend host": "server",
        "sofa": "couch",
        "children": "kids",
    }


def test_export_omits_other_members_of_a_category(english_model, tmp_path):
    rules = english_model.export_synonyms(tmp_path / "synonyms.txt", ["monday", "two", "north"])
    terms = {term for terms in rules.values() for term in terms}
    assert not terms & {"tuesday", "thursday", "three", "four", "south", "east"}
