import tracemalloc

import numpy as np
import pytest

import retrofit
from retrofit.methods.registry import METHODS


@pytest.mark.parametrize("method", METHODS)
def test_result_is_independent_of_later_changes_to_the_input(method, table, entries):
    model = retrofit.fit(table, entries, method=method)
    explanation, vectors = model.explain("hot", "cold"), model.vectors.copy()
    table.vectors[:] = table.vectors[::-1].copy()
    assert model.explain("hot", "cold") == explanation
    assert np.array_equal(model.vectors, vectors)


@pytest.mark.parametrize("row_count", [3, 200])
def test_cost_is_linear_in_the_dimension(row_count, tmp_path):
    vectors = np.random.default_rng(0).standard_normal((row_count, 8192), np.float32)
    table = {f"word{row}": vector for row, vector in enumerate(vectors)}
    entries = {word: {"synonyms": ["word0"]} for word in list(table)[1:]}
    tracemalloc.start()
    try:
        model = retrofit.fit(table, entries)
        model.disambiguate("word1", "word1 word2")
        model.export(path := tmp_path / "model.safetensors")
        peak_bytes = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak_bytes < 256 << 20  # The size of one (d, d) matrix.
    assert path.stat().st_size < 4 * vectors.nbytes
    assert np.allclose(retrofit.load(path).transform(vectors[0]), vectors[0], atol=1e-5)
