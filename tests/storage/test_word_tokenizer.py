"""Whole words and their token ids, for each family of tokenizer."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from model_samples import JSON_VALUES, create_wordpiece_tokenizer, write_json

from retrofit import RetrofitError
from retrofit.storage.word_tokenizer import WordTokenizer

METASPACE = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always", "split": True}
BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}
PIECES = ["<unk>", "▁", "▁a", "▁walk", "ing", "医生", "们", "カメラ", "ภาษา", "ั", "中国", "▁中国"]


def load_tokenizer(directory, **fields):
    write_json(directory / "tokenizer.json", create_wordpiece_tokenizer(**fields))
    return WordTokenizer(directory / "tokenizer.json")


@pytest.mark.parametrize("decoder", [METASPACE, None])
def test_sentencepiece_words(decoder, tmp_path):
    model = {"type": "Unigram", "unk_id": 0, "vocab": [[piece, -1.0] for piece in PIECES]}
    tokenizer = load_tokenizer(tmp_path, model=model, pre_tokenizer=METASPACE, decoder=decoder)
    expected_pieces = ["▁a", "▁walk", "医生", "们", "カメラ", "ภาษา", "▁中国"]
    assert [PIECES[index] for index in tokenizer.single_token_words.values()] == expected_pieces
    assert list(tokenizer.single_token_words) == [piece.lstrip("▁") for piece in expected_pieces]
    encoded_words = tokenizer.encode_words(["医生们", "walking", "ing", "unknown", " "])
    assert encoded_words == {"医生们": [5, 6], "walking": [3, 4], "ing": [4]}


def test_byte_level_words(tmp_path):
    tokens = ["a", "Ġ", "b", "Ġb", "ç", "ļ", "Ħ", "çļ", "çļĦ", "Ġç"]  # "çļĦ" is 的 as bytes.
    model = {
        "type": "BPE",
        "vocab": {token: index for index, token in enumerate(tokens)},
        "merges": [["Ġ", "b"], ["Ġ", "ç"], ["ç", "ļ"], ["çļ", "Ħ"]],
    }
    tokenizer = load_tokenizer(
        tmp_path, model=model, normalizer=None, pre_tokenizer=BYTE_LEVEL, decoder=BYTE_LEVEL
    )
    assert tokenizer.single_token_words == {"b": 3, "的": 8}
    assert tokenizer.encode_words(["的的", "ab"]) == {"的的": [8, 8], "ab": [0, 2]}
    assert not tokenizer.is_uncased


def test_wordpiece_continuation_is_not_a_word(tmp_path):
    tokenizer = load_tokenizer(tmp_path, tokens=["[UNK]", "a", "##生", "生", "##们"])
    assert tokenizer.single_token_words == {"a": 1, "生": 3}


def test_truncated_file_is_rejected(write_file):
    with pytest.raises(RetrofitError, match=r"tokenizer\.json is damaged or truncated"):
        WordTokenizer(write_file("tokenizer.json", '{"version": "1.0", "mod'))


@given(data=st.data(), value=JSON_VALUES)
def test_fuzz_tokenizer_definition(data, value, tmp_path):
    definition = create_wordpiece_tokenizer()
    section = data.draw(st.sampled_from([definition, definition["model"], definition["decoder"]]))
    section[data.draw(st.sampled_from([*section, "unk_id"]))] = value
    write_json(tmp_path / "tokenizer.json", definition)
    with suppress(RetrofitError):
        assert "" not in WordTokenizer(tmp_path / "tokenizer.json").single_token_words
