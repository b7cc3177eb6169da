"""The NumPy implementations of gensim's queries, against gensim and against their definitions."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import retrofit
from retrofit import RetrofitError, SenseVectors

QUERIES = {
    "item": lambda m: m["hot"],
    "items": lambda m: m[["hot", "car"]],
    "row index": lambda m: m[np.int64(3)],
    "contains": lambda m: ["hot" in m, "absent" in m, 3 in m, -1 in m, m.has_index_for("car")],
    "len": len,
    "get_index": lambda m: [m.get_index("car"), m.get_index("absent", -1)],
    "get_vector": lambda m: m.get_vector("hot", norm=True),
    "get_normed_vectors": lambda m: m.get_normed_vectors(),
    "mean": lambda m: m.get_mean_vector(["hot", "absent", m["car"]], [2, 1, -1]),
    "mean of nothing": lambda m: m.get_mean_vector(["absent"]),
    "normalised mean": lambda m: m.get_mean_vector(["hot", "car"], None, False, True),
    "similarity": lambda m: m.similarity("hot", "car"),
    "n_similarity": lambda m: m.n_similarity(["hot", "absent"], ["car", "cold"]),
    "distance": lambda m: m.distance("hot", "car"),
    "distances": lambda m: m.distances("hot"),
    "distances of a vector": lambda m: m.distances(m["hot"], ["car", "cold"]),
    "most_similar": lambda m: m.most_similar("hot"),
    "analogy": lambda m: m.most_similar(["hot", "cars"], ["car"], 5),
    "weights": lambda m: m.most_similar([("hot", 0.3), m["loan"]], [("cold", -2.0)]),
    "clipped": lambda m: m.most_similar("hot", topn=4, clip_start=5, clip_end=30),
    "restricted": lambda m: m.most_similar("hot", topn=50, restrict_vocab=9),
    "all cosines": lambda m: m.most_similar("hot", topn=None, restrict_vocab=9),
    "cosmul": lambda m: m.most_similar_cosmul(["hot", "cars"], "car", 5),
    "all cosmul scores": lambda m: m.most_similar_cosmul("hot", "car", topn=None),
    "to_given": lambda m: m.most_similar_to_given("hot", ["car", "warm", "loan"]),
    "by_word": lambda m: m.similar_by_word("hot", 3),
    "by_vector": lambda m: m.similar_by_vector(m["hot"], 3),
    "doesnt_match": lambda m: m.doesnt_match(["hot", "car", "absent", "warm"]),
    "centrality": lambda m: m.rank_by_centrality(["hot", "car", "warm"], use_norm=False),
    "rank": lambda m: m.rank("hot", "car"),
    "closer_than": lambda m: m.closer_than("hot", "car"),
}


def assert_equivalent(actual, expected):
    if isinstance(expected, list | tuple):
        for actual_item, expected_item in zip(actual, expected, strict=True):
            assert_equivalent(actual_item, expected_item)
    elif isinstance(expected, str):
        assert actual == expected
    else:
        assert_allclose(actual, expected, atol=1e-5, strict=isinstance(expected, np.ndarray))


@pytest.fixture
def unfitted(table):
    vectors = SenseVectors(table.vector_size)
    vectors.add_vectors(table.index_to_key, table.vectors)
    return vectors


@pytest.mark.gensim
@pytest.mark.parametrize("query", QUERIES)
def test_query_matches_gensim(query, table, unfitted):
    assert type(table).__module__.startswith("gensim")
    assert_equivalent(QUERIES[query](unfitted), QUERIES[query](table))


def test_queries_match_their_definitions():
    vectors = SenseVectors(2)
    vectors[["east", "north", "northeast", "west"]] = [[2, 0], [0, 1], [3, 4], [-1, 0]]
    assert_equivalent(
        vectors.most_similar("east"), [("northeast", 0.6), ("north", 0), ("west", -1)]
    )
    assert_equivalent(vectors.most_similar_cosmul("east", "north", 1), [("northeast", 0.8 / 0.9)])
    assert_equivalent(vectors.get_mean_vector(["east", "north"], [3, -1]), [0.75, -0.25])
    assert vectors.n_similarity(["east", "west"], ["northeast"]) == pytest.approx(0.6)
    assert vectors.doesnt_match(["east", "northeast", "west"]) == "west"
    assert vectors.closer_than("east", "west") == ["north", "northeast"]


@pytest.mark.parametrize(
    "query",
    [
        lambda m: m.most_similar(),
        lambda m: m.most_similar_cosmul(negative="hot"),
        lambda m: m.n_similarity([], ["hot"]),
        lambda m: m.doesnt_match(["absent"]),
        lambda m: m.most_similar_to_given("hot", []),
    ],
)
def test_empty_query_raises(query, unfitted):
    with pytest.raises(RetrofitError, match="Pass at least one"):
        query(unfitted)


def test_sense_key_has_the_row_of_its_word(model):
    assert model.get_index("bank#1") == model.get_index("bank")
    assert model.most_similar([["bank#1", 1.0]]) == model.most_similar([("bank#1", 1.0)])
    assert "bank" not in dict(model.most_similar([["bank#1", 1.0]]))


def test_add_vectors_rejects_a_transposed_array(model):
    row_count = len(model)
    with pytest.raises(RetrofitError, match=r"shape \(48, 2\); expected \(2, 48\)"):
        model.add_vectors(["x", "y"], np.ones((48, 2)))
    assert len(model) == len(model.vectors) == row_count


def test_add_vectors_keeps_existing_rows_and_extends_attributes():
    vectors = SenseVectors(2)
    vectors.add_vectors(["a", "b"], [[1, 2], [3, 4]], {"count": [5, 7]})
    vectors.add_vectors(["a", "c"], [[0, 0], [5, 6]])
    assert vectors.vectors.tolist() == [[1, 2], [3, 4], [5, 6]]
    assert vectors.expandos["count"].tolist() == [5, 7, 0]


@pytest.mark.parametrize("binary", [False, True])
def test_save_word2vec_format_sorts_by_count(binary, tmp_path):
    vectors = SenseVectors(2)
    vectors.add_vectors(["rare", "common"], [[1, 2], [3, 4]], {"count": [5, 7]})
    vectors.save_word2vec_format(tmp_path / "vectors", binary=binary)
    loaded = retrofit.load(tmp_path / "vectors", format="binary" if binary else "text")
    assert loaded.index_to_key == ["common", "rare"]
    assert_array_equal(loaded.vectors, [[3, 4], [1, 2]])


@pytest.mark.gensim
def test_gensim_methods_accept_sense_keys(model):
    assert_array_equal(model.vectors_for_all(["bank#1"]).vectors[0], model["bank#1"])


def test_weighted_sense_key_can_be_a_list(model):
    neighbours = model.most_similar([["bank#1", 1.0]])
    assert neighbours == model.most_similar([("bank#1", 1.0)])
    assert "bank" not in dict(neighbours)
