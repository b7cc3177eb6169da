"""Equations 13 and 14 of Zhang, Schneider-Kamp and Zimek 2020."""

import numpy as np
import pytest
import synthetic_data
from numpy.testing import assert_allclose, assert_array_equal

import retrofit
from retrofit.numeric.row_operations import normalize_rows


def test_seed_changes_result(table, entries):
    first, second = (retrofit.fit(table, entries, method="ns-sv", seed=seed) for seed in (0, 1))
    assert not np.array_equal(first.vectors, second.vectors)


@pytest.mark.parametrize("method", ["ns-sv", "ns-sv-sum"])
def test_sense_vector_is_sum_and_word_counts_as_sense(method, table, entries):
    model = retrofit.fit(table, entries, method=method)
    assert_allclose(model["bank#0"], model["bank"] + model["shore"] + model["slope"], atol=1e-5)
    senses = normalize_rows(model[["bank#0", "bank#1", "bank#2", "bank"]])
    assert model.avg_similarity("bank", "loan") == pytest.approx(
        (senses @ normalize_rows(model["loan"])).mean()
    )


def test_unknown_synonym_is_initialized_from_headword(table):
    options = {"method": "ns-sv", "learning_rate": 1e-20, "unknown_weight": 0.25}
    model = retrofit.fit(table, {"hot": ["warm", "toasty"]}, add_unknown=True, **options)
    noise = model["toasty"] - 0.75 * table["hot"]
    assert 0 < np.abs(noise).max() <= 0.25 * 0.5 / synthetic_data.DIMENSION + 1e-6
    default_model = retrofit.fit(table, {"hot": ["warm", "toasty"]}, **options)
    assert "toasty" not in default_model
    assert_array_equal(default_model["hot#0"], model["hot#0"])
