import pytest
from numpy.testing import assert_array_equal

import retrofit
from retrofit import RetrofitError

parametrize_methods = pytest.mark.parametrize(
    "method", ["faruqui", "gensense", "senseasim", "ns-sv", "ns-sv-sum"]
)


@parametrize_methods
def test_links_of_weight_zero_have_no_effect(method, table):
    sense = {"synonyms": {"car": 0, "toasty": 0, "warm": 1}, "antonyms": {"icy": 0, "cold": 1}}
    actual = retrofit.fit(table, {"hot": sense, "cheap": {"synonyms": {"bank": 0}}}, method=method)
    lexicon = {"hot": {"synonyms": ["warm"], "antonyms": ["cold"]}}
    expected = retrofit.fit(table, lexicon, method=method)
    assert_array_equal(actual.vectors, expected.vectors)
    assert_array_equal(actual.sense_vectors.vectors, expected.sense_vectors.vectors)


@parametrize_methods
def test_only_links_of_weight_zero_raises(method, table):
    with pytest.raises(RetrofitError, match="that this method can use"):
        retrofit.fit(table, {"hot": {"synonyms": {"warm": 0}}}, method=method)
