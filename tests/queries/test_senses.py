import numpy as np
import pytest
import synthetic_data
from numpy.testing import assert_allclose, assert_array_equal

import retrofit
from retrofit import RetrofitError


def test_describe_senses_deduplicates_stems(model):
    _, nearest = model.describe_senses("bank", 6)[1]
    assert "banks" not in nearest
    assert len({"lender", "lenders"} & set(nearest)) == 1


def test_sense_fields(model):
    first, _, third = model.senses("bank")
    assert (first.key, first.pos, first.synonyms, first.label) == (
        "bank#0",
        "n",
        ["shore", "slope"],
        "shore, slope",
    )
    assert third.definition == "put cash in a bank"
    assert first.prior > 0.5
    assert sum(sense.prior for sense in model.senses("bank")) == pytest.approx(1)
    assert_array_equal(first.vector, model.sense_vectors["bank#0"])
    assert model.sense("bank", "bank.n.02").key == "bank#1"
    assert model.senses("hot")[0].antonyms == ["cold", "chilly", "icy"]
    assert model.senses("loan") == []


QUERIES = {
    "item": lambda m, key: m[key],
    "items": lambda m, key: m[[key, "hot"]],
    "contains": lambda m, key: key in m,
    "norm": lambda m, key: m.get_vector(key, norm=True),
    "mean": lambda m, key: m.get_mean_vector([key, "hot"]),
    "similarity": lambda m, key: m.similarity("hot", key),
    "n_similarity": lambda m, key: m.n_similarity([key], ["hot", "car"]),
    "distance": lambda m, key: m.distance(key, "hot"),
    "distances": lambda m, key: m.distances(key, ["hot", "car"]),
    "distances_to": lambda m, key: m.distances("hot", [key]),
    "to_given": lambda m, key: m.most_similar_to_given(key, ["shore", "lender"]) == "lender",
    "doesnt_match": lambda m, key: m.doesnt_match([key, "lender", "hot"]) == "hot",
    "all_scores": lambda m, key: m.most_similar(key, topn=None)[:20],
    "most_similar": lambda m, key: m.most_similar([key, "loan"], ["hot"], topn=1)[0][1],
    "cosmul": lambda m, key: m.most_similar_cosmul([key, "lender"], topn=1)[0][1],
}


@pytest.mark.parametrize("query", QUERIES)
def test_sense_key_is_equivalent_to_a_word_with_its_vector(query, model):
    unfitted = synthetic_data.create_table(
        {word: model[word] for word in model.index_to_key} | {"substitute": model["bank#1"]}
    )
    assert_allclose(
        QUERIES[query](model, "bank#1"), QUERIES[query](unfitted, "substitute"), atol=1e-5
    )


def test_neighbours_of_a_sense_exclude_its_word(model):
    for neighbours in (
        model.most_similar("bank#1", topn=4),
        model.most_similar(["bank#1"], topn=4),
        model.similar_by_word("bank#1", 4),
    ):
        assert len(neighbours) == 4
        assert "bank" not in dict(neighbours)
        assert neighbours[0][0].startswith(("lender", "treasury"))
    assert model.rank("bank#1", "lender") < model.rank("bank#1", "shore")
    assert model.rank("lender", "bank#1") < model.rank("lender", "bank#0")


def test_batch_search_matches_single_search(model):
    unfitted = synthetic_data.create_table({word: model[word] for word in model.index_to_key})
    queries = ["hot", "bank", model["car"] + 1]
    for query, neighbours in zip(queries, model.most_similar_batch(queries, 5), strict=True):
        assert dict(neighbours) == pytest.approx(
            dict(unfitted.most_similar([query], topn=5)), abs=1e-5
        )


def test_literal_word_takes_precedence_over_a_sense_key(table, entries):
    table["bank#1"] = table["C#"] = np.ones(synthetic_data.DIMENSION)
    model = retrofit.fit(table, entries | {"C#": ["car"]})
    assert_allclose(model["bank#1"], 1, atol=1e-5)
    assert model.senses("C#")[0].key == "C##0"


@pytest.mark.parametrize("key", ["absent", "bank#9"])
def test_missing_key_raises_key_error_and_retrofit_error(key, model):
    assert key not in model
    for query in model.__getitem__, model.senses, model.most_similar:
        with pytest.raises(KeyError) as error_info:
            query(key)
        assert isinstance(error_info.value, RetrofitError)


def test_maxsim_and_avesim_match_their_definitions(model):
    cosines = [model.similarity(f"bank#{n}", "loan") for n in range(3)]
    assert model.max_similarity("bank", "loan") == pytest.approx(max(cosines), abs=1e-6)
    assert model.avg_similarity("loan", "bank") == pytest.approx(np.mean(cosines), abs=1e-6)
