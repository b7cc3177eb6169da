"""Restricted unpickling: data loads, and nothing else runs."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import retrofit
from retrofit import RetrofitError, SenseVectors

pytestmark = pytest.mark.gensim


class PickledCall:
    def __init__(self, function, *arguments):
        self.call = function, arguments

    def __reduce__(self):
        return self.call


@pytest.mark.parametrize("load", [retrofit.load, SenseVectors.load])
@pytest.mark.parametrize("protocol", [0, 2, 5])
def test_pickled_call_does_not_run(load, protocol, write_file, tmp_path):
    from gensim import utils

    marker = tmp_path / "created"
    for call in (
        PickledCall(Path.touch, marker),
        PickledCall(np.save, str(marker), 1),
        PickledCall(np.memmap, str(marker), "u1", "w+", 0, 1),
        PickledCall(utils.pickle, 1, str(marker)),
    ):
        path = write_file("a.kv", pickle.dumps(call, protocol))
        with pytest.raises(RetrofitError, match=r"a\.kv"):
            load(path)
        assert list(tmp_path.iterdir()) == [path]


def test_sidecar_pickle_is_not_opened(table, write_file, tmp_path):
    vars(table)["__scipys"] = ["sparse"]
    write_file("a.kv.sparse.npy", pickle.dumps(PickledCall(Path.touch, tmp_path / "created")))
    assert_array_equal(
        retrofit.load(write_file("a.kv", pickle.dumps(table))).vectors, table.vectors
    )
    assert not (tmp_path / "created").exists()


@pytest.mark.parametrize("protocol", range(6))
def test_every_protocol_loads(protocol, model, tmp_path):
    model.save(tmp_path / "a.kv", pickle_protocol=protocol)
    assert retrofit.load(tmp_path / "a.kv").senses("bank") == model.senses("bank")


@pytest.mark.parametrize("class_name", ["Word2Vec", "FastText", "Doc2Vec"])
def test_trained_models_load(class_name, tmp_path):
    from gensim import models

    corpus = [["hot", "warm", "cold"]] * 3
    if class_name == "Doc2Vec":
        corpus = [models.doc2vec.TaggedDocument(words, ["tag"]) for words in corpus]
    options = {"bucket": 50} if class_name == "FastText" else {}
    trained = getattr(models, class_name)(corpus, vector_size=8, min_count=1, **options)
    trained.save(str(tmp_path / "a.model"), sep_limit=10)
    assert_array_equal(retrofit.load(tmp_path / "a.model").vectors, trained.wv.vectors)


def test_pickle_of_a_memory_mapped_model_loads(model, write_file, tmp_path):
    model.save(tmp_path / "a.kv", separately=["vectors"])
    path = write_file("b.kv", pickle.dumps(SenseVectors.load(tmp_path / "a.kv", mmap="r")))
    assert_array_equal(retrofit.load(path).vectors, model.vectors)
