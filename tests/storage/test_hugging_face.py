"""Hugging Face and model2vec models: directory layouts and the resulting table."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from model_samples import (
    EMBEDDINGS,
    JSON_VALUES,
    create_wordpiece_tokenizer,
    write_json,
    write_model,
)
from numpy.testing import assert_allclose, assert_array_equal

import retrofit
from retrofit import RetrofitError, storage


@pytest.mark.parametrize("tensor_name", ["embeddings.word_embeddings.weight", "embeddings"])
def test_model_directory(tensor_name, tmp_path):
    write_json(tmp_path / "tokenizer.json", create_wordpiece_tokenizer())
    with pytest.raises(RetrofitError, match=r"no model\.safetensors"):
        retrofit.load(tmp_path)
    write_model(tmp_path, {tensor_name: EMBEDDINGS.astype(np.float16)})
    assert retrofit.load(tmp_path).index_to_key == ["a", "walk"]
    table = retrofit.load(f"hf:{tmp_path}", words=["walkinging", "run"])
    assert table.index_to_key == ["a", "walk", "walkinging"]
    assert_allclose(table["walkinging"], EMBEDDINGS[[2, 3, 3]].mean(axis=0), rtol=1e-6)


@pytest.mark.parametrize("module_path", ["0_StaticEmbedding", "0_Transformer"])
def test_module_in_subdirectory(module_path, tmp_path):
    write_model(tmp_path / module_path, {"embedding.weight": EMBEDDINGS})
    write_json(tmp_path / "modules.json", [{"path": module_path}, {"path": "1_Normalize"}])
    table = retrofit.load(tmp_path, words=[])
    assert table.index_to_key == ["a", "walk"]
    assert_array_equal(table.vectors, EMBEDDINGS[1:3])


@pytest.mark.parametrize(
    ("modules", "message"),
    [
        ([], "first module has no path"),
        ([{"path": "0_WordEmbeddings"}], "no 0_WordEmbeddings/tokenizer.json"),
        ([{"path": "../other"}], "outside the model"),
    ],
)
def test_invalid_module_list_is_rejected(modules, message, tmp_path):
    write_model(tmp_path / "other")
    write_json(tmp_path / "model/modules.json", modules)
    with pytest.raises(RetrofitError, match=message):
        retrofit.load(tmp_path / "model")


def test_uncased_tokenizer_gives_lowercase_keys(tmp_path):
    table = storage.read(write_model(tmp_path), words=["Walk", "Walking", "walking", "run"])
    assert (table.keys, table.lowercase_keys) == (["a", "walk", "walking"], True)
    assert table.notes == {"words that the tokenizer cannot spell": 1}


def test_cased_tokenizer_keeps_case(tmp_path):
    tokenizer = create_wordpiece_tokenizer(["[UNK]", "a", "Walk", "##ing"], normalizer=None)
    table = storage.read(write_model(tmp_path, tokenizer=tokenizer), words=["Walking", "walking"])
    assert (table.keys, table.lowercase_keys) == (["a", "Walk", "Walking"], False)


@given(modules=JSON_VALUES | st.lists(st.fixed_dictionaries({"path": JSON_VALUES}), max_size=2))
def test_fuzz_module_list(modules, tmp_path):
    write_json(tmp_path / "modules.json", modules)
    with pytest.raises(RetrofitError):
        storage.read(tmp_path, words=[])


@given(words=st.lists(st.text(st.characters() | st.sampled_from("a \ud800")), max_size=4))
def test_fuzz_words(words, tmp_path):
    with suppress(RetrofitError):
        assert storage.read(write_model(tmp_path), words=words).keys[:2] == ["a", "walk"]
