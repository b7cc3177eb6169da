"""The gated CSR kernel. tests/methods/test_sampling_schedule.py covers `NegativeSampler`."""

import numpy as np
import pytest
import reference_implementations
from numpy.testing import assert_allclose
from scipy.sparse import csr_array

from retrofit.methods.contrast import relaxation
from retrofit.numeric.csr_matrix import CsrMatrix
from retrofit.numeric.row_operations import normalize_rows


@pytest.mark.parametrize("dimension", [3, 50, 301])
def test_gated_updates_match_reference(dimension):
    rng = np.random.default_rng(dimension)
    weights = rng.standard_normal((700, 700), np.float32) * (rng.random((700, 700)) < 0.01)
    initial_rows = normalize_rows(rng.normal(size=(700, dimension)))
    graph = CsrMatrix.from_scipy(csr_array(weights))
    actual = relaxation.run_gated_passes(graph, initial_rows, 2.0, (5.0, 0.5, 0.1), 3)
    expected = reference_implementations.relax_rows(weights, initial_rows, 2.0, 5.0, 0.5, 0.1, 3)
    assert_allclose(actual, expected, atol=1e-4)
