import numpy as np
import pytest
import reference_implementations
from numpy.testing import assert_array_equal

from retrofit.numeric import _search
from retrofit.numeric.row_operations import compute_norms


@pytest.mark.parametrize(("node_count", "link_count"), [(5, 2), (40, 10), (200, 10), (70, 25)])
def test_clustering_matches_reference(node_count, link_count):
    rng = np.random.default_rng(node_count)
    centroids = rng.normal(size=(4, 20))[rng.integers(4, size=node_count)]
    vectors = centroids + rng.normal(size=(node_count, 20))
    node_order = rng.permutation(node_count).astype(np.int32)
    rows = vectors.astype(np.float32)
    groups = np.arange(node_count, dtype=np.int32)[None]
    labels = np.empty_like(groups)
    _search.cluster_groups(rows, 1 / compute_norms(rows), groups, link_count, node_order, labels)
    expected = reference_implementations.cluster_vectors(vectors, link_count, node_order)
    assert_array_equal(labels[0], expected)
