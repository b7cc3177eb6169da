"""The package without gensim. A subprocess hides gensim, so these run in every environment."""

import struct
import subprocess
import sys
from pathlib import Path

import pytest

from retrofit import SenseVectors
from retrofit.gensim_adapter.standalone import StandaloneKeyedVectors
from retrofit.queries.keyed import KeyedQueries

DATA_DIRECTORY = Path(__file__).parents[1] / "data"
PRELUDE = """
import sys
sys.modules["gensim"] = None
import pytest, retrofit
"""


def run_without_gensim(code, directory):
    command = [sys.executable, "-W", "error", "-c", PRELUDE + code]
    return subprocess.check_output(command, cwd=directory, text=True)


def test_version_1_file_opens_without_gensim():
    code = """
model = retrofit.load("version-1.safetensors")
print(model, model.sense_vectors.fit, model.most_similar("bank#1")[0][0])
print(model.disambiguate("bank", "a loan")[0][0].key, model["river"].tolist())
"""
    assert run_without_gensim(code, DATA_DIRECTORY).splitlines() == [
        "SenseVectors<vector_size=4, 7 keys> None lender",
        "bank#1 [3.0, 0.0, 4.0, 0.0]",
    ]


def test_stored_affine_map_and_pickle_open_without_gensim():
    code = """
import pathlib, pickle, numpy
native = retrofit.load("version-1-affine-map.safetensors")
for model in native, pickle.loads(pathlib.Path("version-1-model.pkl").read_bytes()):
    print(f"{model.transform(numpy.linspace(-1, 1, 16))[0]:.4f}", model.senses("bank")[0].id)
"""
    assert run_without_gensim(code, DATA_DIRECTORY).splitlines() == ["-0.9095 bank.n.01"] * 2


def test_gensim_features_explain_how_to_install_it(write_file, tmp_path):
    write_file("a.kv", (DATA_DIRECTORY / "version-1.kv").read_bytes())
    write_file("fasttext.bin", struct.pack("<i", 793712314) + bytes(100))
    code = """
model = retrofit.fit({"a": [1, 0], "b": [0, 1]}, {"a": ["b"]})
for call in (
    lambda: retrofit.load("a.kv"),
    lambda: retrofit.load("fasttext.bin"),
    lambda: retrofit.load("glove-twitter-25"),
    lambda: retrofit.evaluate(model),
    lambda: retrofit.SenseVectors.load("a.kv"),
    lambda: retrofit.SenseVectors.load_word2vec_format("a.txt"),
    lambda: model.export("b.kv"),
    lambda: model.save("b.kv"),
    lambda: model.save_word2vec_format("b.txt", prefix="en_"),
    lambda: model.wmdistance(["a"], ["b"]),
):
    with pytest.raises(retrofit.RetrofitError, match="needs gensim.*pip install"):
        call()
"""
    run_without_gensim(code, tmp_path)
    assert not list(tmp_path.glob("b.*"))


@pytest.mark.gensim
def test_every_gensim_method_is_implemented_or_reported():
    from gensim.models import KeyedVectors

    methods = {name for name in dir(KeyedVectors) if callable(getattr(KeyedVectors, name))}
    defined = {*dir(StandaloneKeyedVectors), *dir(KeyedQueries), *vars(SenseVectors)}
    assert {name for name in methods - defined if not name.startswith("_")} == set()
    assert vars(StandaloneKeyedVectors(2)).keys() == vars(KeyedVectors(2)).keys()
