"""gensim's pickles, fastText models and gensim-data downloads."""

import gzip
import pickle
import pickletools
from pathlib import Path

import pytest
from numpy.testing import assert_allclose, assert_array_equal
from samples import WORD2VEC_TEXT, assert_matches_sample

import retrofit
from retrofit import RetrofitError

SENTENCES = [["hot", "warm", "cold"]] * 3


class FileCreatingPayload:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.gensim
@pytest.mark.parametrize("protocol", [0, 2, 5])
def test_unpickling_requires_a_suffix_or_format(protocol, write_file, tmp_path):
    path = write_file("a.bin", pickle.dumps(FileCreatingPayload(tmp_path / "created"), protocol))
    with pytest.raises(RetrofitError, match="pickle" if protocol else "a.bin"):
        retrofit.load(path)
    assert not (tmp_path / "created").exists()
    with pytest.raises(RetrofitError, match="could run code"):
        retrofit.load(path, format="gensim")
    assert not (tmp_path / "created").exists()


@pytest.mark.gensim
@pytest.mark.parametrize("name", ["a.kv", "a.model", "a.model.gz"])
def test_gensim_files_keep_their_counts(name, tmp_path):
    from gensim.models import Word2Vec

    trained = Word2Vec(SENTENCES, vector_size=8, min_count=1)
    (trained.wv if name == "a.kv" else trained).save(str(tmp_path / name), sep_limit=10)
    table = retrofit.load(tmp_path / name, limit=2)
    assert_array_equal(table.vectors, trained.wv.vectors[:2])
    assert table.get_vecattr(table.index_to_key[0], "count") == 3


@pytest.mark.gensim
def test_fasttext_model(tmp_path, write_file):
    from gensim.models.fasttext import FastText, save_facebook_model

    trained = FastText(SENTENCES, vector_size=8, min_count=1, bucket=50)
    save_facebook_model(trained, str(tmp_path / "a.bin"))
    assert_allclose(retrofit.load(tmp_path / "a.bin")["hot"], trained.wv["hot"], atol=1e-6)
    with pytest.raises(RetrofitError, match="fastText model that is damaged"):
        retrofit.load(write_file("b.bin", (tmp_path / "a.bin").read_bytes()[:-1000]))


@pytest.mark.gensim
def test_gensim_data_name(monkeypatch, write_file):
    from gensim import downloader

    datasets = {"glove-twitter-25": write_file("a.gz", gzip.compress(WORD2VEC_TEXT))}
    monkeypatch.setattr(downloader, "load", lambda name, return_path: datasets[name])
    assert_matches_sample(retrofit.load("glove-twitter-25"))
    with pytest.raises(RetrofitError, match="gensim-data could not download"):
        retrofit.load("glove-twitter-26")


@pytest.mark.gensim
def test_exported_kv_file_does_not_import_this_package(model, tmp_path):
    model.export(tmp_path / "a.kv")
    names = [
        str(argument) for _, argument, _ in pickletools.genops((tmp_path / "a.kv").read_bytes())
    ]
    assert "KeyedVectors" in names
    assert not any("retrofit" in name for name in names)
