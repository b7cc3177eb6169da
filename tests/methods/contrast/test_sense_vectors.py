import numpy as np

import retrofit
from retrofit.lexicon.schema import Relation
from retrofit.methods.contrast.sense_vectors import assemble_senses
from retrofit.methods.interface import MethodInput
from retrofit.model.table import EmbeddingTable


def compute_sense_vectors(entries, words):
    """The word vectors are the identity, so column n is the weight of word n."""
    vectors = np.eye(len(words), dtype=np.float32)
    lexicon = retrofit.Lexicon.from_dict(entries)
    method_input = MethodInput.prepare(EmbeddingTable(words, vectors), lexicon)
    return assemble_senses(method_input, vectors, list(Relation))[1]


def test_sense_subtracts_the_terms_of_other_senses():
    entries = {"bank": [{"synonyms": ["slope"]}, {"synonyms": ["lender"]}, {"id": "empty"}]}
    slope, lender, empty = compute_sense_vectors(entries, ["bank", "slope", "lender"])
    assert slope[1] > 0 > slope[2]
    assert lender[2] > 0 > lender[1]
    np.testing.assert_allclose(empty, [1, 0, 0], atol=1e-6)


def test_broader_term_weighs_less_than_half_a_synonym():
    entries = {"spring": [{"synonyms": ["fountain"], "broader": ["formation"]}]}
    [sense] = compute_sense_vectors(entries, ["spring", "fountain", "formation"])
    assert 0 < sense[2] < sense[1] / 2


def test_result_is_the_same_in_every_block():
    heads = [f"word{index}" for index in range(600)]
    entries = {
        head: [{"synonyms": [heads[index - offset]]} for offset in (1, 2)]
        for index, head in enumerate(heads)
    }
    senses = compute_sense_vectors(entries, heads).reshape(600, 2, 600)
    for index, pair in enumerate(senses):
        np.testing.assert_allclose(np.roll(pair, -index, axis=1), senses[0], atol=1e-6)
