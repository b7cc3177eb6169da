"""Look-up in a table from an uncased tokenizer."""

import pickle

import numpy as np
import pytest
from model_samples import TENSOR_NAME, create_wordpiece_tokenizer, write_model
from numpy.testing import assert_array_equal

import retrofit
from retrofit.cli import main

TOKENS = ["[UNK]", "a", "monday", "paris", "bank", "slope", "cafe"]


def load_table(directory, tokens=TOKENS, **fields):
    embeddings = np.random.default_rng(0).normal(size=(len(tokens), 8)).astype(np.float32)
    tokenizer = create_wordpiece_tokenizer(tokens, **fields)
    return retrofit.load(write_model(directory / "model", {TENSOR_NAME: embeddings}, tokenizer))


@pytest.mark.parametrize("is_fitted", [False, True])
@pytest.mark.parametrize(
    "copy_method", ["none", "pickle", ".safetensors", pytest.param(".kv", marks=pytest.mark.gensim)]
)
def test_queries_ignore_case_and_accents(is_fitted, copy_method, tmp_path):
    model = retrofit.fit(load_table(tmp_path)) if is_fitted else load_table(tmp_path)
    if copy_method == "pickle":
        model = pickle.loads(pickle.dumps(model))
    elif copy_method != "none":
        retrofit.export(model, tmp_path / f"copy{copy_method}")
        model = retrofit.load(tmp_path / f"copy{copy_method}")
    assert ["Paris" in model, "CAFÉ" in model, "London" in model] == [True, True, False]
    assert_array_equal(model["Monday"], model["monday"])
    assert model.most_similar("Paris") == model.most_similar("paris")


def test_sense_keys_ignore_case(tmp_path):
    model = retrofit.fit(load_table(tmp_path))
    assert model.sense("Bank#1").key == "bank#1"
    assert_array_equal(model["Bank#1"], model["bank#1"])
    assert_array_equal(model.sense_vectors["Bank#1"], model["bank#1"])
    assert "Bank#99" not in model


@pytest.mark.parametrize(("word", "key"), [("Bank", "bank"), ("Café", "cafe")])
def test_disambiguation_ignores_case_and_accents(word, key, tmp_path):
    model = retrofit.fit(load_table(tmp_path))
    assert model.disambiguate(word, "a slope")[0][0].key.startswith(f"{key}#")
    assert model.tag([[word]]) == model.tag([[key]])


def test_commands_ignore_case(tmp_path, capsys):
    retrofit.fit(load_table(tmp_path)).export(path := tmp_path / "senses.safetensors")
    assert main(["senses", str(path), "Monday"]) == 0
    assert "monday#0" in capsys.readouterr().out
    assert main(["similar", str(tmp_path / "model"), "Paris"]) == 0


def test_tokenizer_that_keeps_accents_or_case(tmp_path):
    table = load_table(tmp_path, [*TOKENS, "é"])
    assert ["Cafe" in table, "café" in table] == [True, False]
    assert "Paris" not in load_table(tmp_path, normalizer=None)
