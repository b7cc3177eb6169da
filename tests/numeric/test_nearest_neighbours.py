import numpy as np
import pytest
from numpy.testing import assert_allclose

from retrofit.numeric.nearest_neighbours import NearestNeighbourIndex, drop_self_matches
from retrofit.numeric.row_operations import normalize_rows


@pytest.mark.parametrize(("query_count", "k"), [(1, 1), (600, 7), (3, 9000)])
def test_search_matches_full_sort(query_count, k):
    rng = np.random.default_rng(0)
    table = rng.standard_normal((5000, 9), np.float32)
    queries = rng.standard_normal((query_count, 9), np.float32)
    indices, cosines = NearestNeighbourIndex(table).search(queries, k)
    all_cosines = normalize_rows(queries) @ normalize_rows(table).T
    assert_allclose(cosines, -np.sort(-all_cosines)[:, :k], atol=1e-6)
    assert_allclose(np.take_along_axis(all_cosines, indices, 1), cosines, atol=1e-6)


def test_drop_self_matches_drops_last_column_if_query_is_absent():
    indices = np.array([[4, 0, 2], [5, 6, 7]])
    assert drop_self_matches(indices, np.array([0, 1])).tolist() == [[4, 2], [5, 6]]
