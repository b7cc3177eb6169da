import numpy as np
import reference_implementations
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array

import retrofit
from retrofit.methods.graph_baselines import average_neighbours
from retrofit.numeric.csr_matrix import CsrMatrix
from retrofit.numeric.row_operations import normalize_rows


def test_faruqui_converges_to_fixed_point(table):
    model = retrofit.fit(table, {"hot": ["car"]}, method="faruqui", epochs=40)
    assert_allclose(
        normalize_rows(model["hot"]),
        normalize_rows(2 * normalize_rows(table["hot"]) + normalize_rows(table["car"])),
        atol=1e-5,
    )
    assert_array_equal(model["cold"], table["cold"])


def test_gensense_negates_antonyms(table):
    model = retrofit.fit(
        table, {"hot": {"synonyms": ["warm"], "antonyms": ["cold"]}}, method="gensense"
    )
    hot, warm, cold = normalize_rows(table[["hot", "warm", "cold"]])
    assert_allclose(
        normalize_rows(model["hot#0"]), normalize_rows(2 * hot + warm - cold), atol=1e-5
    )


def test_averaging_matches_reference():
    rng = np.random.default_rng(0)
    weights = rng.standard_normal((700, 700), np.float32) * (rng.random((700, 700)) < 0.01)
    initial_rows = normalize_rows(rng.normal(size=(700, 17)))
    arguments = initial_rows, np.linspace(0, 1, 700, dtype=np.float32), 3
    actual = average_neighbours(CsrMatrix.from_scipy(csr_array(weights)), *arguments)
    expected = reference_implementations.average_neighbours(weights, *arguments)
    assert_allclose(actual, expected, atol=1e-4)
