"""Format detection."""

import bz2
import gzip
import lzma

import numpy as np
import pytest
from samples import WORD2VEC_TEXT, assert_matches_sample, encode_word2vec_binary

import retrofit
from retrofit import RetrofitError


@pytest.mark.parametrize(
    "content", [WORD2VEC_TEXT, encode_word2vec_binary(), encode_word2vec_binary(end=b"")]
)
@pytest.mark.parametrize("compress", [bytes, gzip.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize("name", ["a.bin", "a.txt", "a.gz", "a"])
def test_format_is_detected_from_content(name, compress, content, write_file):
    assert_matches_sample(retrofit.load(write_file(name, compress(content))))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (encode_word2vec_binary(count=3), "declares 3 rows, but the file has 2"),
        (encode_word2vec_binary(count=1), "declares 1 rows, but the file has 2"),
        (encode_word2vec_binary()[:-4], "has 1 and part of one"),
        (encode_word2vec_binary()[:-5] + np.float32("nan").tobytes(), "'dog' has a NaN"),
        (gzip.compress(WORD2VEC_TEXT)[:-9], "truncated"),
        (b"<!DOCTYPE html>\n<html>404</html>", "HTML"),
        (b"version https://git-lfs.github.com/spec/v1\nsize 12\n", "Git LFS"),
    ],
)
def test_errors_name_the_file(content, message, write_file):
    with pytest.raises(RetrofitError, match=f"a.bin.*{message}"):
        retrofit.load(write_file("a.bin", content))


def test_unrecognised_directory_is_rejected(tmp_path):
    with pytest.raises(RetrofitError, match="is a directory"):
        retrofit.load(tmp_path)
