import numpy as np
from numpy.testing import assert_allclose

from retrofit.numeric.row_operations import compute_norms, normalize_rows


def test_norms_are_correct_when_squares_overflow_or_underflow():
    rows = np.array([[3e30, 4e30], [3e-30, 4e-30], [0, 0]], np.float32)
    assert_allclose(compute_norms(rows), [5e30, 5e-30, 0], rtol=1e-6)
    assert_allclose(normalize_rows(rows), [[0.6, 0.8], [0.6, 0.8], [0, 0]], rtol=1e-6)
