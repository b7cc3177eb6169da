"""A corrupt row of a native file raises on first use, and not when the file is opened."""

import copy
import pickle
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

import retrofit
from retrofit import RetrofitError
from retrofit.cli import main
from retrofit.model.subwords import SubwordVectors
from retrofit.storage.row_checksums import compute_row_checksums


def overwrite_row(path, tensor_name, row, value):
    tensors = load_file(path)
    tensors[tensor_name][row] = value
    with safe_open(path, "numpy") as stored:
        metadata = stored.metadata()
    save_file(tensors, path, metadata)


@pytest.fixture
def path(model, tmp_path):
    model.export(tmp_path / "a.safetensors")
    return tmp_path / "a.safetensors"


ROW_USES = {
    "item": lambda model: model["hot"],
    "items": lambda model: model[["cold", "hot"]],
    "attribute": lambda model: model.vectors,
    "similarity": lambda model: model.similarity("hot", "cold"),
    "most_similar": lambda model: model.most_similar("car"),
    "pickle": pickle.dumps,
    "deepcopy": copy.deepcopy,
    "fit": lambda model: retrofit.fit(model, {"hot": ["warm"]}),
}


@pytest.mark.parametrize("use", ROW_USES)
@pytest.mark.parametrize("value", [np.nan, 0, 1])
@pytest.mark.parametrize("rows", ["both", "words"])
def test_corrupt_word_row_raises_on_first_use(rows, value, use, model, path):
    model.export(path, rows=rows)
    overwrite_row(path, "vectors", model.get_index("hot"), value)
    loaded = retrofit.load(path)
    assert "hot" in loaded
    for _ in range(2):
        with pytest.raises(RetrofitError, match=r"a\.safetensors is damaged.*vector of 'hot'"):
            ROW_USES[use](loaded)


def test_lookup_verifies_only_its_own_row(model, path):
    overwrite_row(path, "vectors", model.get_index("hot"), 0)
    loaded = retrofit.load(path)
    assert_array_equal(loaded["cold"], model["cold"])
    assert loaded.similarity("cold", "bank#1") == model.similarity("cold", "bank#1")


@pytest.mark.parametrize(
    ("tensor_name", "query"),
    [
        ("sense_vectors", lambda model: model["bank#1"]),
        ("sense_vectors", lambda model: model.senses("bank")),
        ("origin", lambda model: model.explain("hot", "cold")),
    ],
)
def test_corrupt_fit_row_raises_on_first_use(tensor_name, query, path):
    overwrite_row(path, tensor_name, 1, 0)
    loaded = retrofit.load(path)
    with pytest.raises(RetrofitError, match=f"row 1 of '{tensor_name}' is corrupt"):
        query(loaded)


def test_corrupt_subword_row_raises_on_first_use(model, path):
    subwords = SubwordVectors(model.vectors.copy(), min_length=3, max_length=4)
    model.fit = replace(model.fit, subwords=subwords)
    model.export(path)
    assert_array_equal(retrofit.load(path)["unseen"], model["unseen"])
    overwrite_row(path, "subword.vectors", 1, np.nan)
    loaded = retrofit.load(path)
    with pytest.raises(RetrofitError, match=r"row 1 of 'subword\.vectors' is corrupt"):
        loaded["unseen"]


def test_command_reports_a_corrupt_row(path, capsys):
    overwrite_row(path, "vectors", 0, np.nan)
    assert main(["similar", str(path), "hot"]) == 1
    assert "is damaged" in capsys.readouterr().err


def test_version_1_file_is_checked_for_nan(write_file, request):
    source = request.config.rootpath / "tests" / "data" / "version-1.safetensors"
    path = write_file("a.safetensors", source.read_bytes())
    overwrite_row(path, "vectors", 0, np.nan)
    with pytest.raises(RetrofitError, match="vector of 'bank'"):
        retrofit.load(path).most_similar("river")


def test_only_a_zero_row_has_a_zero_checksum():
    matrix = np.array([[0, 0], [2, -2]], np.float32)
    assert compute_row_checksums(matrix).tolist() == [0, 1 << 32]


def test_unverified_model_can_be_edited_and_copied(model, path):
    assert pickle.loads(pickle.dumps(retrofit.load(path))).senses("bank") == model.senses("bank")
    loaded = retrofit.load(path)
    loaded.vectors = 2 * model.vectors
    assert_array_equal(copy.deepcopy(loaded)["hot"], 2 * model["hot"])


@pytest.mark.gensim
@pytest.mark.parametrize("rows", ["both", "words"])
def test_unverified_table_can_be_saved_by_gensim(rows, model, path, tmp_path):
    model.export(path, rows=rows)
    retrofit.load(path).save(str(tmp_path / "a.kv"), sep_limit=10)
    assert (tmp_path / "a.kv.vectors.npy").exists()
    assert (b"retrofit" in (tmp_path / "a.kv").read_bytes()) == (rows == "both")
    assert_array_equal(retrofit.load(tmp_path / "a.kv").vectors, model.vectors)
