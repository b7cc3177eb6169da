"""word2vec's binary format."""

import numpy as np
import pytest
from fuzzing import assert_loads_or_raises_retrofit_error, byte_edits
from hypothesis import given
from numpy.testing import assert_array_equal
from samples import encode_word2vec_binary

import retrofit
from retrofit import RetrofitError


def encode_table(keys, vectors, separator=b""):
    rows = zip(keys, vectors.astype(np.float32), strict=True)
    records = (key.encode() + b" " + row.tobytes() + separator for key, row in rows)
    return b"%d %d\n" % vectors.shape + b"".join(records)


def test_keys_truncated_inside_a_character_stay_distinct(write_file):
    path = write_file("a.bin", encode_word2vec_binary([b"caf\xc3", b"caf\xc5"]))
    keys = retrofit.load(path).index_to_key
    assert len(set(keys)) == 2
    report = retrofit.fit(path, {keys[0]: [keys[1]]}).report
    assert report.left_out == {"broken characters in keys (escaped)": 2}


@pytest.mark.parametrize("separator", [b"", b"\n"])
@pytest.mark.parametrize("dimension", [4, 50])
@pytest.mark.parametrize("row", [0, 1, 2])
@pytest.mark.parametrize("key", ["ice cold", "ice tea", "vitamin c", "new york city", "au café"])
def test_key_with_a_space_raises(key, row, dimension, separator, write_file):
    keys = ["hot", "warm"]
    keys.insert(row, key)
    vectors = np.random.default_rng(0).normal(size=(3, dimension))
    with pytest.raises(RetrofitError, match=f"row {row + 1}, '{key}', contains a space"):
        retrofit.load(write_file("a.bin", encode_table(keys, vectors, separator)))


def test_extreme_values_are_not_mistaken_for_a_key_with_a_space(write_file):
    vectors = np.random.default_rng(0).normal(size=(20_000, 10)).astype(np.float32)
    vectors[:, 1] *= 1e-20
    path = write_file("a.bin", encode_table(map(str, range(20_000)), vectors))
    assert_array_equal(retrofit.load(path).vectors, vectors)


def test_values_whose_bytes_are_text_load(write_file):
    vectors = np.full((1, 2), 0.7, np.float32)  # b"333?333?"
    path = write_file("a.bin", encode_table(["a"], vectors))
    assert_array_equal(retrofit.load(path).vectors, vectors)


def test_key_limit_is_exact(write_file):
    key, vectors = "x" * (4 << 20), np.ones((2, 2))
    assert key in retrofit.load(write_file("a.bin", encode_table(["a", key], vectors, b"\n")))
    with pytest.raises(RetrofitError, match="row 2 is over 4 MiB"):
        retrofit.load(write_file("a.bin", encode_table(["a", key + "x"], vectors, b"\n")))


@pytest.mark.parametrize("separator", [b"", b"\n"])
@given(edits=byte_edits)
def test_fuzz_binary_file(separator, tmp_path, edits):
    content = encode_table(["cat", "dog"], np.array([[0.7, 1], [-2, 0.1]]), separator)
    assert_loads_or_raises_retrofit_error(retrofit.load, tmp_path / "a.bin", content, edits)
