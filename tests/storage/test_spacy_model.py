"""spaCy models."""

import json

import numpy as np
import pytest
import spacy
from numpy.testing import assert_allclose, assert_array_equal
from samples import VECTORS, assert_matches_sample
from spacy.vectors import Vectors

import retrofit
from retrofit import RetrofitError, storage

MATRIX = np.random.default_rng(0).normal(size=(50, 4)).astype(np.float32)


def create_pipeline(**vector_options):
    nlp = spacy.blank("en")
    nlp.vocab.vectors = Vectors(strings=nlp.vocab.strings, data=MATRIX, **vector_options)
    for key in vector_options.get("keys", ()):
        nlp.vocab.strings.add(key)
    return nlp


def test_loaded_saved_and_installed_models(tmp_path, monkeypatch, write_file):
    nlp = spacy.blank("en")
    with pytest.raises(RetrofitError, match="no word vectors"):
        retrofit.load(nlp)
    for word, row in zip(("cat", "dog"), VECTORS, strict=True):
        nlp.vocab.set_vector(word, row)
    directory = write_file("en_tiny_md/__init__.py", "").with_name("en_tiny_md-1.0")
    nlp.to_disk(directory)
    monkeypatch.syspath_prepend(tmp_path)
    for source in nlp, directory, "en_tiny_md":
        assert_matches_sample(retrofit.load(source))


@pytest.mark.parametrize("attr", ["ORTH", "LOWER"])
def test_floret_vectors_equal_spacy_vectors(attr, tmp_path):
    nlp = create_pipeline(mode="floret", minn=2, maxn=3, hash_count=2, attr=attr)
    nlp.to_disk(tmp_path)
    words = ["Talo", "talo", "kissa", "", *(f"w{index}" for index in range(1200))]
    for source in nlp, tmp_path:
        with pytest.raises(RetrofitError, match=r"floret vectors.*words="):
            retrofit.load(source)
        table = storage.read(source, words=words)
        assert table.lowercase_keys == (attr == "LOWER")
        assert ("Talo" in table.keys) == (attr == "ORTH")
        assert table.keys[-1] == "w1199"
        assert_allclose(table.vectors, [nlp.vocab.get_vector(k) for k in table.keys], atol=1e-6)


@pytest.mark.parametrize("attr", ["LOWER", "NORM"])
def test_lowercase_attribute_is_recorded(attr, tmp_path):
    nlp = create_pipeline(keys=["Paris", "paris", "cat"], attr=attr)
    nlp.to_disk(tmp_path)
    # spaCy 3.8 reads this setting in both modes, but writes it only in floret mode.
    settings = {"mode": "default", "attr": nlp.vocab.vectors.attr}
    (tmp_path / "vocab/vectors.cfg").write_text(json.dumps(settings))
    for source in nlp, tmp_path:
        table = storage.read(source)
        assert table.lowercase_keys
        assert table.keys == ["paris", "cat"]
        assert table.notes == {"keys that are not lower case": 1}
        assert_array_equal(table.vectors[0], nlp("Paris")[0].vector)


def test_default_attribute_keeps_case():
    table = storage.read(create_pipeline(keys=["Paris", "paris"]))
    assert (table.keys, table.lowercase_keys) == (["Paris", "paris"], False)


def test_attribute_that_is_not_a_word_is_rejected():
    with pytest.raises(RetrofitError, match="attr='SUFFIX'"):
        retrofit.load(create_pipeline(keys=["ing"], attr="SUFFIX"))


def test_words_option_is_rejected_for_keyed_vectors():
    with pytest.raises(RetrofitError, match="Omit words="):
        retrofit.load(create_pipeline(keys=["cat"]), words=["dog"])


@pytest.mark.parametrize("filename", ["vectors", "key2row", "vectors.cfg", "strings.json"])
def test_truncated_file_is_rejected(filename, tmp_path):
    create_pipeline(keys=["cat", "dog"]).vocab.to_disk(tmp_path)
    path = tmp_path / filename
    path.write_bytes(path.read_bytes()[:-5])
    with pytest.raises(RetrofitError, match="not a complete spaCy model"):
        retrofit.load(tmp_path)


def test_missing_matrix_is_rejected(tmp_path):
    create_pipeline(keys=["cat", "dog"]).vocab.to_disk(tmp_path)
    (tmp_path / "vectors").unlink()
    with pytest.raises(RetrofitError, match="not a complete spaCy model"):
        retrofit.load(tmp_path)
