"""Round trips of arbitrary keys and values."""

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_array_equal

import retrofit

characters = st.characters(codec="utf-8")


any_keys = st.text(characters, max_size=6) | st.integers(0, 99)


keys_without_whitespace = st.text(
    st.characters(codec="utf-8", exclude_characters=" \t\n\r\v\f"), min_size=1
)


MAX_VALUE = float(np.float32(1e37))  # so that a row's norm is finite too


matrices = arrays(
    np.float32,
    st.tuples(st.just(6), st.integers(1, 9)),
    elements=st.floats(-MAX_VALUE, MAX_VALUE, width=32),
)


def assert_round_trip(keys, rows, path, **options):
    retrofit.export(dict(zip(keys, rows, strict=False)), path, **options)
    loaded = retrofit.load(path)
    assert loaded.index_to_key == keys
    assert loaded.vectors.tobytes() == rows[: len(keys)].tobytes()


@pytest.mark.parametrize("name", ["a.txt", "a.vec.xz", "a.txt.zip", "a.bin", "a.bin.gz"])
@given(keys=st.lists(keys_without_whitespace, min_size=1, max_size=6, unique=True), rows=matrices)
@example(keys=["a"], rows=np.array([[0x15AE43FD, 1, 1 << 31]], np.uint32).view(np.float32))
def test_word2vec_formats_round_trip(name, tmp_path, keys, rows):
    assert_round_trip(keys, rows, tmp_path / name)


@given(keys=st.lists(keys_without_whitespace, min_size=1, max_size=6, unique=True), rows=matrices)
def test_text_without_header_round_trips(tmp_path, keys, rows):
    assert_round_trip(keys, rows, tmp_path / "a.txt", header=False)


@pytest.mark.parametrize("suffix", [".safetensors", pytest.param(".kv", marks=pytest.mark.gensim)])
@given(keys=st.lists(any_keys, min_size=1, max_size=6, unique=True), rows=matrices)
def test_any_key_round_trips(suffix, tmp_path_factory, keys, rows):
    assert_round_trip(keys, rows, tmp_path_factory.mktemp("any") / f"a{suffix}")


def test_random_bit_patterns_round_trip_as_text(tmp_path):
    bits = np.random.default_rng(0).integers(1 << 32, size=(4000, 100), dtype=np.uint32)
    rows = bits.view(np.float32)
    rows[~(np.abs(rows) < MAX_VALUE)] = 0
    retrofit.export(dict(enumerate(rows)), tmp_path / "a.txt")
    assert_array_equal(retrofit.load(tmp_path / "a.txt").vectors.view(np.uint32), bits)
