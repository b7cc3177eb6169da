"""SenseVectors as a KeyedVectors."""

import copy
import pickle

import numpy as np
import pytest
import synthetic_data
from numpy.testing import assert_array_equal

import retrofit
from retrofit import RetrofitError, SenseVectors


@pytest.mark.parametrize("mechanism", ["item", "add_vectors"])
def test_replacing_a_row_invalidates_its_senses_and_norm(mechanism, model):
    model.most_similar("hot")
    model.disambiguate("bank", "river")
    unchanged_vector = model["car#0"].copy()
    if mechanism == "item":
        model["bank"] = 100 * model["hot"]
    else:
        model.add_vectors(["bank", "new"], 100 * model[["hot", "car"]], replace=True)
    assert model.most_similar("hot")[0] == ("bank", pytest.approx(1, abs=1e-5))
    assert model.senses("bank") == model.disambiguate("bank", "river") == []
    assert "bank#0" not in model
    assert "bank#0" not in model.sense_vectors
    assert_array_equal(model["car#0"], unchanged_vector)


@pytest.mark.gensim
def test_adding_and_sorting_rows_remap_the_senses(model):
    expected = model.senses("bank"), model.most_similar("bank#1")
    explanation = model.explain("hot", "cold")
    model.add_vectors(["new"], np.zeros((1, synthetic_data.DIMENSION)))
    for row, word in enumerate(model.index_to_key):
        model.set_vecattr(word, "count", row)
    model.sort_by_descending_frequency()
    assert model.index_to_key[0] == "new"
    assert model.senses("bank") == expected[0]
    assert dict(model.most_similar("bank#1")) == pytest.approx(dict(expected[1]), abs=1e-5)
    assert model.explain("hot", "cold") == explanation
    assert model.disambiguate("bank", "a loan of cash")[0][0].key == "bank#1"


@pytest.mark.parametrize(
    "mechanism",
    [
        pytest.param("gensim", marks=pytest.mark.gensim),
        pytest.param("separately", marks=pytest.mark.gensim),
        "pickle",
        "deepcopy",
        "native",
    ],
)
def test_serialization_round_trip(mechanism, model, tmp_path):
    ranking = model.disambiguate("bank", "a loan of cash")
    if mechanism in ("gensim", "separately"):
        model.save(tmp_path / "model.kv", sep_limit=10 if mechanism == "separately" else 1 << 30)
        loaded = SenseVectors.load(tmp_path / "model.kv", mmap="r")
        assert isinstance(retrofit.load(tmp_path / "model.kv"), SenseVectors)
    elif mechanism == "native":
        model.export(tmp_path / "model.safetensors")
        loaded = retrofit.load(tmp_path / "model.safetensors")
    elif mechanism == "pickle":
        loaded = pickle.loads(pickle.dumps(model))
    else:
        loaded = copy.deepcopy(model)
    assert_array_equal(loaded.vectors, model.vectors)
    assert_array_equal(loaded["bank#1"], model["bank#1"])
    assert loaded.report == model.report
    assert loaded.disambiguate("bank", "a loan of cash") == ranking
    assert loaded.explain("hot", "cold") == model.explain("hot", "cold")


@pytest.mark.gensim
def test_save_word2vec_format_rejects_a_key_with_a_space(model, tmp_path):
    from gensim.models import KeyedVectors

    model.save_word2vec_format(tmp_path / "valid.txt")
    assert (
        KeyedVectors.load_word2vec_format(tmp_path / "valid.txt").index_to_key == model.index_to_key
    )
    model["new york"] = np.ones(synthetic_data.DIMENSION)
    with pytest.raises(RetrofitError, match="new york"):
        model.save_word2vec_format(tmp_path / "invalid.txt")
    assert not (tmp_path / "invalid.txt").exists()


@pytest.mark.parametrize("options", [{}, {"binary": True}, {"prefix": "en_"}])
def test_save_word2vec_format_rejects_a_sense_only_fit(options, table, entries, tmp_path):
    model = retrofit.fit(table, entries, method="senseasim")
    with pytest.raises(RetrofitError, match="changes only sense vectors"):
        model.save_word2vec_format(tmp_path / "a.txt", **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["a.txt", "a.bin"])
def test_intersect_word2vec_format_invalidates_senses_and_norms(name, model, tmp_path):
    model.most_similar("hot")
    retrofit.export({"bank": 100 * model["hot"], "absent": model["car"]}, tmp_path / name)
    model.intersect_word2vec_format(tmp_path / name, binary=name == "a.bin")
    assert model.most_similar("hot")[0] == ("bank", pytest.approx(1, abs=1e-5))
    assert model.senses("bank") == []
    assert "absent" not in model


def test_intersect_word2vec_format_rejects_another_dimension(model, write_file):
    with pytest.raises(RetrofitError, match="has dimension 2; expected 48"):
        model.intersect_word2vec_format(write_file("a.txt", "1 2\nhot 1 2\n"))
