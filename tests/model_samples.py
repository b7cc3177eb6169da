"""Writes minimal Hugging Face models."""

import json

import numpy as np
from hypothesis import strategies as st
from safetensors.numpy import save_file

TOKENS = ["[UNK]", "a", "walk", "##ing"]
EMBEDDINGS = np.arange(8, dtype=np.float32).reshape(4, 2)
TENSOR_NAME = "embeddings.word_embeddings.weight"
JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda values: st.lists(values, max_size=2) | st.dictionaries(st.text(), values, max_size=2),
    max_leaves=4,
)


def write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value), "utf-8")


def create_wordpiece_tokenizer(tokens=TOKENS, **fields):
    return {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": None,
        "decoder": {"type": "WordPiece", "prefix": "##", "cleanup": True},
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": {token: index for index, token in enumerate(tokens)},
        },
    } | fields


def write_model(directory, tensors=None, tokenizer=None):
    write_json(directory / "tokenizer.json", tokenizer or create_wordpiece_tokenizer())
    save_file(tensors or {TENSOR_NAME: EMBEDDINGS}, directory / "model.safetensors")
    return directory


def write_sharded_model(directory):
    """Only the shard with the embeddings exists, because no other may be read."""
    write_model(directory)
    (directory / "model.safetensors").rename(directory / "shard-2.safetensors")
    shards = {"lm_head.weight": "shard-1.safetensors", TENSOR_NAME: "shard-2.safetensors"}
    write_json(directory / "model.safetensors.index.json", {"weight_map": shards})
    return directory
