"""The choice and validation of the embedding tensor."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from model_samples import (
    EMBEDDINGS,
    JSON_VALUES,
    TENSOR_NAME,
    TOKENS,
    create_wordpiece_tokenizer,
    write_json,
    write_model,
    write_sharded_model,
)
from numpy.testing import assert_array_equal

from retrofit import RetrofitError, storage

OTHER_MATRIX = np.full((9, 2), -1, np.float32)


def read_vectors(directory):
    return storage.read(directory, words=[]).vectors


@pytest.mark.parametrize(
    "name",
    [
        "text_model.embeddings.token_embedding.weight",
        "backbone.embeddings.weight",
        "transformer.word_embedding.weight",
        "tokens_embed.weight",
        "model.decoder.embed_tokens.weight",
        "reformer.embeddings.word_embeddings.weight",
    ],
)
def test_token_embeddings_are_selected_among_other_tensors(name, tmp_path):
    other_tensors = {
        "embeddings.position_embeddings.embedding.weight": OTHER_MATRIX,
        "audio.embed_tokens.weight": OTHER_MATRIX[:3],
        "shared.weight": OTHER_MATRIX.ravel(),
        "lm_head.weight": OTHER_MATRIX,
    }
    write_model(tmp_path, other_tensors | {name: EMBEDDINGS})
    assert_array_equal(read_vectors(tmp_path), EMBEDDINGS[1:3])


def test_encoder_is_preferred_to_decoder(tmp_path):
    tensors = {"decoder.embed_tokens.weight": OTHER_MATRIX, "encoder.wte.weight": EMBEDDINGS}
    assert_array_equal(read_vectors(write_model(tmp_path, tensors)), EMBEDDINGS[1:3])


@pytest.mark.parametrize(
    ("tensors", "message"),
    [
        ({"model.embed_tokens.weight": EMBEDDINGS.astype(np.uint32)}, "uint32, so it is quantised"),
        ({"model.embed_tokens.weight": EMBEDDINGS.astype(np.int8)}, "int8, so it is quantised"),
        ({"embedding.weight": EMBEDDINGS.astype(np.uint32)}, "uint32, so it is quantised"),
        ({TENSOR_NAME: EMBEDDINGS[:3]}, r"4 tokens.*has shape \(3, 2\)"),
        ({"conv.weight": EMBEDDINGS}, "no tensor has a known name"),
        ({"embeddings": EMBEDDINGS, "mapping": np.array([0, 1, 2, 4])}, "must index 4 rows"),
        ({"embeddings": EMBEDDINGS, "weights": np.ones(3)}, r"weights has shape \(3,\)"),
    ],
)
def test_unusable_tensor_is_rejected(tensors, message, tmp_path):
    with pytest.raises(RetrofitError, match=message):
        read_vectors(write_model(tmp_path, tensors))


def test_added_token_needs_no_row(tmp_path):
    flags = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized", "special"], False)
    added_tokens = [{"id": 4, "content": "new", **flags}]
    tokenizer = create_wordpiece_tokenizer([*TOKENS, "new"], added_tokens=added_tokens)
    assert_array_equal(read_vectors(write_model(tmp_path, tokenizer=tokenizer)), EMBEDDINGS[1:3])


def test_model2vec_mapping_and_weights_are_applied(tmp_path):
    tensors = {
        "embeddings": np.array([[1, 2], [3, 4]], np.int8),
        "mapping": np.array([0, 1, 0, 0]),
        "weights": np.array([1, 2, 0.5, 1]),
    }
    assert_array_equal(read_vectors(write_model(tmp_path, tensors)), [[6, 8], [0.5, 1]])


def test_sharded_model_and_its_damaged_files(tmp_path):
    assert_array_equal(read_vectors(write_sharded_model(tmp_path)), EMBEDDINGS[1:3])
    (tmp_path / "shard-2.safetensors").unlink()
    with pytest.raises(RetrofitError, match=r"has no shard-2\.safetensors"):
        read_vectors(tmp_path)
    index_path = tmp_path / "model.safetensors.index.json"
    index_path.write_bytes(index_path.read_bytes()[:-9])
    with pytest.raises(RetrofitError, match=r"index\.json is damaged or truncated"):
        read_vectors(tmp_path)


SHARD_NAMES = st.sampled_from(["shard-2.safetensors", "tokenizer.json"]) | JSON_VALUES
WEIGHT_MAPS = st.dictionaries(st.sampled_from([TENSOR_NAME, "wte.weight"]), SHARD_NAMES)
TENSORS = arrays(
    st.sampled_from(["f2", "f4", "f8", "i1", "i8", "u4", "?"]),
    array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=5) | st.sampled_from([4, (4, 2)]),
)


@given(index=JSON_VALUES | st.fixed_dictionaries({"weight_map": WEIGHT_MAPS | JSON_VALUES}))
def test_fuzz_shard_index(index, tmp_path):
    write_json(write_sharded_model(tmp_path) / "model.safetensors.index.json", index)
    with suppress(RetrofitError):
        assert_array_equal(read_vectors(tmp_path), EMBEDDINGS[1:3])


@given(st.dictionaries(st.sampled_from([TENSOR_NAME, "embeddings", "mapping", "weights"]), TENSORS))
def test_fuzz_tensors(tmp_path, tensors):
    with suppress(RetrofitError):
        assert np.isfinite(read_vectors(write_model(tmp_path, tensors))).all()
