import pickle

import numpy as np
import pytest

import retrofit
from retrofit import RetrofitError

WORDS = ["bank", "slope", "good", "full", "ice_cream", "dessert", "paris", "city", "auto", "car"]


def fit_wordnet(key_template="{word}", **options):
    vectors = np.random.default_rng(0).normal(size=(len(WORDS), 8))
    table = {key_template.format(word=word): row for word, row in zip(WORDS, vectors, strict=True)}
    return retrofit.fit(table, "wordnet", **options)


@pytest.fixture(scope="module")
def wordnet_model():
    return fit_wordnet()


@pytest.mark.parametrize(
    ("word", "synset_id", "sense_key"),
    [
        ("bank", "bank.n.01", "bank%1:17:01::"),
        ("ice_cream", "ice_cream.n.01", "ice_cream%1:13:00::"),
        ("paris", "paris.n.01", "paris%1:15:00::"),
        ("good", "full.a.06", "good%5:00:00:ample:00"),
    ],
)
def test_sense_keys(word, synset_id, sense_key, wordnet_model):
    sense = wordnet_model.sense(word, sense_key)
    assert (sense.id, sense.wordnet_key) == (synset_id, sense_key)
    assert pickle.loads(pickle.dumps(sense)).wordnet_key == sense_key


@pytest.mark.parametrize(
    ("word", "name", "expected_id"),
    [
        ("good", "full.s.04", "full.a.06"),  # Numbered among satellites.
        ("good", "full.s.06", "full.a.06"),  # Numbered among all adjective senses.
        ("car", "auto.n.01", "car.n.01"),
    ],
)
def test_nltk_synset_names(word, name, expected_id, wordnet_model):
    assert wordnet_model.sense(word, name).id == expected_id


@pytest.mark.parametrize("identifier", ["bank%1:17:09::", "slope%1:17:00::", "bank.s.01", "", 3])
def test_unknown_identifier_raises(identifier, wordnet_model):
    with pytest.raises(RetrofitError, match="has no sense with the id"):
        wordnet_model.sense("bank", identifier)


def test_sense_keys_with_tagged_table_after_export(tmp_path):
    fit_wordnet("/c/en/{word}", pattern="/c/en/{word}").export(tmp_path / "a.safetensors")
    model = retrofit.load(tmp_path / "a.safetensors")
    assert model.sense("/c/en/bank", "bank%1:17:01::").key == "/c/en/bank#0"


def test_other_lexicons_have_no_sense_keys(model):
    assert model.senses("bank")[0].id == "bank.n.01"
    assert [sense.wordnet_key for sense in model.senses("bank")] == [None] * 3
