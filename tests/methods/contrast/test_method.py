import numpy as np
import pytest
import synthetic_data
from numpy.testing import assert_allclose

import retrofit
from retrofit import Lexicon, RetrofitError
from retrofit.numeric.row_operations import compute_norms, normalize_rows


@pytest.fixture(params=["small", "large"])
def dataset(request, table, entries):
    return (
        (table, entries) if request.param == "small" else request.getfixturevalue("large_dataset")
    )


def test_antonyms_separate_and_norms_are_preserved(dataset):
    table, entries = dataset
    model = retrofit.fit(table, entries)
    assert table.similarity("hot", "cold") > 0.6
    assert model.similarity("hot", "cold") < 0.3 < 0.6 < model.similarity("hot", "warm")
    assert_allclose(compute_norms(model.vectors), compute_norms(table.vectors), rtol=1e-5)
    assert np.linalg.norm(model["bank#1"]) == pytest.approx(np.linalg.norm(table["bank"]))


def test_inflections_move_with_their_lemmas(dataset):
    model = retrofit.fit(*dataset)
    assert dataset[0].similarity("increases", "decreases") > 0.6
    assert model.similarity("increases", "decreases") < 0.45
    assert model.similarity("cars", "car") > 0.8


def test_irregular_forms_move_with_their_lemmas(table, entries, write_file):
    table["grew"] = table["grow"] + 0.3 * table["the"]
    form = '{"word": "grew", "senses": [{"form_of": [{"word": "grow"}]}]}\n'
    link = '{"word": "grow", "senses": [{"synonyms": [{"word": "expand"}]}]}\n'
    model = retrofit.fit(
        table, Lexicon.from_dict(entries) | Lexicon.load(write_file("a.jsonl", form + link))
    )
    assert model.similarity("grew", "shrink") < 0.45 < table.similarity("grew", "shrink")


def test_case_variants_move_but_names_and_spelling_matches_do_not():
    vectors, entries = synthetic_data.build_dataset()
    rng = np.random.default_rng(0)
    rare_words = {word.title(): vectors[word] for word in ("hot", "cold", "warm", "icy")}
    rare_words["carp"] = rng.normal(size=synthetic_data.DIMENSION)
    table = synthetic_data.create_table({"Cheap": vectors["cheap"]} | vectors | rare_words)
    model = retrofit.fit(table, entries)
    assert model.similarity("Hot", "Cold") < 0.3
    assert model.similarity("cheap", "Cheap") < 0.99
    assert_allclose(model[["Cheap", "carp"]], table[["Cheap", "carp"]], atol=1e-5)


def test_small_lexicon_does_not_change_other_words(large_dataset):
    table, _ = large_dataset
    model = retrofit.fit(table, {"hot": {"synonyms": ["car"], "antonyms": ["cold"]}})
    changed_rows = np.flatnonzero(
        (normalize_rows(model.vectors) * normalize_rows(table.vectors)).sum(axis=1) < 0.99999
    )
    assert {table.index_to_key[row] for row in changed_rows} == {"hot", "cold", "car", "cars"}
    assert model.similarity("hot", "car") > 0.5


def test_antonyms_with_identical_vectors_separate(table):
    table["cold"] = table["hot"]
    model = retrofit.fit(table, {"hot": {"antonyms": ["cold"]}})
    assert model.similarity("hot", "cold") < 0.3


def test_later_lexicon_overrides_earlier_one(large_dataset):
    table, entries = large_dataset
    user_lexicon = Lexicon.from_dict({"hot": {"synonyms": ["cold", "car"], "antonyms": ["warm"]}})
    model = retrofit.fit(table, Lexicon.from_dict(entries) | user_lexicon)
    assert min(model.similarity("hot", "cold"), model.similarity("hot", "car")) > 0.3
    assert model.similarity("hot", "warm") < 0.3


def test_the_result_ignores_the_tables_scale(dataset):
    table, entries = dataset
    expected = normalize_rows(retrofit.fit(table, entries).vectors)
    table.vectors *= np.float32(2.0**-20)
    assert_allclose(normalize_rows(retrofit.fit(table, entries).vectors), expected, atol=1e-4)


def test_anisotropic_table(dataset):
    table, entries = dataset
    table.vectors = normalize_rows(table.vectors) + 3 * normalize_rows(
        np.ones(synthetic_data.DIMENSION)
    )
    model = retrofit.fit(table, entries)
    assert model.similarity("hot", "warm") > model.similarity("hot", "cold")
    assert "cold" not in dict(model.most_similar("hot", topn=3))


def test_antonym_cosine_decreases_with_strength(large_dataset):
    models = [retrofit.fit(*large_dataset, strength=strength) for strength in (0, 0.2, 1)]
    antonyms = [model.report.after["antonyms"] for model in models]
    assert antonyms[0] > antonyms[1] + 0.1 > antonyms[2] + 0.2


def test_relations_option_selects_links(table, entries):
    model = retrofit.fit(table, entries, relations=["synonym"])
    assert model.similarity("hot", "cold") > 0.6
    assert model.report.left_out["links that this method or its options do not use"] == 54


def test_frozen_words_only_move_with_the_space(dataset):
    table, entries = dataset
    model = retrofit.fit(table, entries, freeze=["increase", "cars", "absent"])
    for word in "increase", "increases", "cars":
        assert_allclose(model[word], model.transform(table[word]), atol=1e-5)
    assert model.similarity("increase", "decrease") < 0.3
    assert model.report.left_out["frozen words with no vector"] == 1


def test_transform_is_the_map_of_unlisted_words_and_survives_export(large_dataset, tmp_path):
    table, _ = large_dataset
    model = retrofit.fit(*large_dataset)
    model.export(tmp_path / "model.safetensors")
    words = ["the", "of"]  # No neighbour moves a function word.
    assert not np.allclose(model[words], table[words], atol=1e-3)
    for fitted in model, retrofit.load(tmp_path / "model.safetensors"):
        assert_allclose(fitted.transform(table[words]), model[words], atol=1e-5)
    assert not model.transform(np.zeros(synthetic_data.DIMENSION)).any()
    for invalid_input in [1, 2], np.full(synthetic_data.DIMENSION, np.nan), "hot":
        with pytest.raises(RetrofitError, match="48 finite numbers"):
            model.transform(invalid_input)


def test_explain(model, table):
    explanation = model.explain("hot", "cold")
    assert explanation.before == pytest.approx(table.similarity("hot", "cold"), abs=1e-4)
    assert explanation.after == pytest.approx(model.similarity("hot", "cold"), abs=1e-6)
    assert "hot#0 has the antonym cold" in str(explanation)
    assert model.explain("bank#1", "loan").after == pytest.approx(
        model.similarity("bank#1", "loan"), abs=1e-6
    )
    model["loan"] = model["loan"] * 2
    assert "unknown before" in str(model.explain("bank", "loan"))
    assert model.explain("bank", "riverside").links == []
    assert model.explain("bank", "riverside").shared == ["shore", "slope"]


@pytest.mark.parametrize("method", ["contrast", "ns-sv", "senseasim", "gensense", "faruqui"])
def test_explain_spells_senses_as_the_model_does(method):
    table = synthetic_data.create_table(
        dict(zip(["ice_cream", "gelato", "cone"], np.eye(3), strict=True))
    )
    entries = {"ice cream": [{"synonyms": ["cone"]}, {"synonyms": ["gelato"]}]}
    model = retrofit.fit(table, entries, method=method)
    (link,) = model.explain("ice_cream", "gelato").links
    assert link.sense == ("ice cream#1" if method == "faruqui" else "ice_cream#1")
    assert (link.sense in model) == (method != "faruqui")  # it makes no sense vectors


def test_wordnet_does_not_move_names_or_function_words():
    words = ["in", "inch", "Indiana", "Mike", "mike", "microphone", "big", "large"]
    table = synthetic_data.create_table(dict(zip(words, np.eye(8), strict=True)))
    model = retrofit.fit(table)
    assert_allclose(model[["in", "Mike", "Indiana"]], table[["in", "Mike", "Indiana"]], atol=1e-6)
    assert model.similarity("mike", "microphone") > 0.4


@pytest.mark.parametrize("dimension", [48, 768])
def test_a_lexicon_of_hundreds_improves_the_space_at_any_dimension(dimension):
    vectors, entries = synthetic_data.build_dataset(extra_topic_count=100, dimension=dimension)
    shared_direction = normalize_rows(np.ones(dimension))
    table = synthetic_data.create_table(
        {word: normalize_rows(vector) + shared_direction for word, vector in vectors.items()}
    )
    model = retrofit.fit(table, entries)
    unrelated = "unlisted1", "unlisted2"
    assert model.similarity(*unrelated) < table.similarity(*unrelated) - 0.1
