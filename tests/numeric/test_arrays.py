import numpy as np

from retrofit.numeric import arrays


def test_build_indptr_includes_empty_groups():
    assert arrays.build_indptr(np.array([2, 0, 2]), 4).tolist() == [0, 1, 1, 3, 3]


def test_enumerate_runs_restarts_at_each_run():
    assert arrays.enumerate_runs(np.array([7, 7, 3, 7, 7, 7])).tolist() == [0, 1, 0, 0, 1, 2]


def test_concatenate_ranges_skips_empty_ranges():
    starts, stops = np.array([5, 9, 1]), np.array([7, 9, 3])
    assert arrays.concatenate_ranges(starts, stops).tolist() == [5, 6, 1, 2]


def test_minus_one_denotes_missing_index():
    assert arrays.build_index_map(np.array([2, 0]), 3)[[0, 1, 2, -1]].tolist() == [1, -1, 0, -1]
    assert arrays.build_membership_mask(np.array([0, -1]), 2).tolist() == [True, False]
