import pytest
from numpy.testing import assert_allclose

import retrofit


def test_sense_vector_and_max_similarity_sides(table):
    sense = {"broader": ["car", "cold"], "synonyms": ["absent", "shore", "slope"]}
    model = retrofit.fit(table, {"bank": [sense], "hot": ["warm"]}, method="senseasim", terms=3)
    expected = 0.5 * table["bank"] + 0.5 * table[["shore", "slope", "car"]].mean(axis=0)
    assert_allclose(model["bank#0"], expected, atol=1e-6)
    for side, pair in {
        "both": ("bank#0", "hot#0"),
        "first": ("bank#0", "hot"),
        "second": ("bank", "hot#0"),
    }.items():
        assert model.max_similarity("bank", "hot", side) == pytest.approx(
            model.similarity(*pair), abs=1e-6
        )
