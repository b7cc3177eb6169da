import numpy as np
import pytest

import retrofit
from retrofit import Lexicon, RetrofitError


def test_induction_separates_senses_and_round_trips(table, tmp_path):
    options = {"neighbours": 16, "links": 3}
    lexicon = retrofit.induce_senses(table, ["bank"], **options)
    clusters = [set(sense["synonyms"]) for sense in lexicon["bank"]]
    river, money = {"shore", "river", "water", "boat"}, {"lender", "loan", "cash", "treasury"}
    assert any(cluster & river for cluster in clusters)
    assert any(cluster & money for cluster in clusters)
    assert not any(cluster & river and cluster & money for cluster in clusters)
    lexicon.save(tmp_path / "senses.csv")
    assert Lexicon.load(tmp_path / "senses.csv").to_dict() == lexicon.to_dict()
    assert len(retrofit.fit(table, lexicon).senses("bank")) == len(clusters)


def test_induction_is_independent_of_thread_count(large_dataset):
    first, second = (
        retrofit.induce_senses(large_dataset[0], neighbours=20, workers=n) for n in (1, 2)
    )
    assert len(first) > 5000
    assert np.array_equal(first.links.term, second.links.term)


@pytest.mark.parametrize(
    ("words", "options", "message"),
    [
        (["absent"], {}, "no such word"),
        (None, {"neighbours": 2}, "no senses"),
        (None, {"link": 2}, "'links'"),
    ],
)
def test_invalid_argument_raises(words, options, message, table):
    with pytest.raises(RetrofitError, match=message):
        retrofit.induce_senses(table, words, **options)
