from dataclasses import replace

import numpy as np
from scipy.sparse import random_array

from retrofit.wsd import corpus_statistics
from retrofit.wsd.features import GENERIC_WEIGHTS


def test_bundle_fits_the_model_and_its_size_limit():
    statistics = corpus_statistics.load_statistics()
    assert statistics.weights.shape == GENERIC_WEIGHTS.shape
    assert statistics.glosses.shape == (117_659, len(statistics.words))
    assert corpus_statistics.get_synset_indices().max() == 117_658
    assert corpus_statistics.STATISTICS_PATH.stat().st_size <= 6_000_000


def test_matrices_round_trip(tmp_path, monkeypatch):
    matrix = random_array((3000, 1 << 23), density=3e-7, format="csr", rng=0)
    matrix.data = np.ceil(255 * matrix.data)
    matrices = dict.fromkeys(["glosses", "gloss_links", "usages", "collocations", "forms"], matrix)
    statistics = replace(corpus_statistics.load_statistics(), words=["a"], **matrices)
    corpus_statistics.write_statistics(statistics, path := tmp_path / "a.npz")
    monkeypatch.setattr(corpus_statistics, "STATISTICS_PATH", path)
    assert (corpus_statistics.load_statistics.__wrapped__().usages != matrix).nnz == 0
