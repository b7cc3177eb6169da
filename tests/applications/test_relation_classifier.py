import pickle

import pytest
from relation_samples import fit_sample

import retrofit
from retrofit import RetrofitError
from retrofit.methods.registry import METHODS
from retrofit.queries.relations import RelationQueries
from retrofit.storage import read


@pytest.mark.parametrize("method", METHODS)
def test_linked_pairs_are_classified_for_every_method(method):
    model = fit_sample(method=method)
    assert model.classify_relation("hot", "warm")[0] == "synonym"
    assert model.classify_relation("hot", "cold")[0] == "antonym"
    assert model.classify_relation("hot", "unlisted3")[0] == "unrelated"


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("lock", "unlock", "antonym"),
        ("play", "display", "unrelated"),
        ("increases", "decreases", "antonym"),
        ("Hot", "hot", "synonym"),
    ],
)
def test_unlisted_pairs_are_classified_symmetrically(a, b, expected):
    model = fit_sample()
    label, probability = model.classify_relation(a, b)
    assert label == expected
    assert 1 / 3 < probability <= 1
    assert model.classify_relation(b, a) == (label, probability)


def test_lexicon_without_antonyms(table):
    model = retrofit.fit(table, {"car": [{"synonyms": ["automobile"]}]})
    assert model.classify_relation("car", "automobile")[0] == "synonym"
    assert model.classify_relation("hot", "cold")[0] != "antonym"


def test_tagged_keys(table, entries):
    vectors = {f"en_{word}": table[word] for word in table.index_to_key}
    model = retrofit.fit(vectors, entries, pattern="en_{word}")
    assert model.classify_relation("hot", "en_cold")[0] == "antonym"
    assert model.compare_sentences("hot water", "cold water").contradicts


def test_result_survives_pickling_and_export(model, tmp_path):
    expected = model.classify_relation("hot", "icy")
    model.compare_sentences("hot", "icy")
    model.export(tmp_path / "model.safetensors")
    for copy in pickle.loads(pickle.dumps(model)), retrofit.load(tmp_path / "model.safetensors"):
        assert copy.classify_relation("hot", "icy") == pytest.approx(expected)


def test_replacing_a_vector_clears_caches(model):
    assert model.compare_sentences("car", "unlisted1").similarity < 0.5
    model["unlisted1"] = model["car"]
    assert model.compare_sentences("car", "unlisted1").similarity > 0.7


@pytest.mark.parametrize("word", ["missing", "", None, "bank#1"])
def test_invalid_word_is_rejected(model, word):
    with pytest.raises(RetrofitError, match=r"^b"):
        model.classify_relation("hot", word)


@pytest.mark.parametrize("query", ["classify_relation", "compare_sentences"])
def test_unfitted_table_is_rejected(table, query):
    with pytest.raises(RetrofitError, match="Fit them first"):
        getattr(RelationQueries.from_table(read(table)), query)("hot", "cold")
