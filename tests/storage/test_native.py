"""The native format: stored files, and the rejection of damaged ones."""

import contextlib
import gzip
from pathlib import Path

import numpy as np
import pytest
from fuzzing import assert_loads_or_raises_retrofit_error, byte_edits
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

import retrofit
from retrofit import RetrofitError, SenseVectors
from retrofit.storage import native

DATA_DIRECTORY = Path(__file__).parents[1] / "data"


@pytest.mark.parametrize(
    "name",
    [
        "version-1.safetensors",
        "version-2.safetensors",
        pytest.param("version-1.kv", marks=pytest.mark.gensim),
    ],
)
def test_files_of_every_version_load_completely(name):
    model = retrofit.load(DATA_DIRECTORY / name)
    assert isinstance(model, SenseVectors)
    assert model.index_to_key == ["bank", "shore", "lender", "river", "loan", "hot", "cold"]
    assert model["river"].tolist() == [3, 0, 4, 0]
    shore, lender = model.senses("bank")
    assert (shore.id, shore.definition, lender.synonyms) == ("b1", "sloping land", ["lender"])
    assert model.most_similar("bank#1")[0][0] == "lender"
    assert model.disambiguate("bank", "a loan")[0][0] == lender
    assert model.explain("hot", "cold").before == pytest.approx(0.96, abs=1e-3)
    assert model.transform([3, 0, 4, 0]).tolist() == [3, 0, 4, 0]
    assert model.report.settings["strength"] == 1


def test_save_and_load_use_the_native_format_for_its_suffix(model, tmp_path):
    model.save(tmp_path / "a.safetensors")
    for load in retrofit.load, SenseVectors.load:
        assert load(tmp_path / "a.safetensors").senses("bank") == model.senses("bank")


@pytest.mark.parametrize(
    ("metadata", "change", "message"),
    [
        ({"version": "3"}, {}, "version 3.*Upgrade"),
        ({"format": "pt"}, {}, "not one that retrofit wrote"),
        ({}, {"senses": np.array([7, 8, 9], np.int32)}, "damaged"),
    ],
)
def test_newer_or_modified_file_is_rejected(metadata, change, message, tmp_path):
    source = DATA_DIRECTORY / "version-1.safetensors"
    with safe_open(source, "numpy") as stored:
        save_file(load_file(source) | change, tmp_path / "a.bin", stored.metadata() | metadata)
    with pytest.raises(RetrofitError, match=message):
        retrofit.load(tmp_path / "a.bin")


AFFINE_MAP_PATH = DATA_DIRECTORY / "version-1-affine-map.safetensors"


def test_stored_affine_map_is_applied():
    model = retrofit.load(AFFINE_MAP_PATH)
    assert_allclose(
        model.transform(np.linspace(-1, 1, 16))[[0, 7, 15]],
        [-0.90952, -0.053036, 1.05334],
        atol=2e-5,
    )
    assert model.similarity("hot", "cold") == pytest.approx(0.147942, abs=2e-5)
    assert model.explain("hot", "cold").before == pytest.approx(0.687135, abs=2e-5)
    assert model.most_similar("cheap")[0][0] == "inexpensive"
    assert (len(model), len(model.sense_vectors)) == (161, 589)


@pytest.mark.parametrize("length", [4, 100, -1])
def test_truncated_file_is_rejected(length, write_file):
    path = write_file("a.safetensors", AFFINE_MAP_PATH.read_bytes()[:length])
    with pytest.raises(RetrofitError, match=r"a\.safetensors is damaged, truncated or compressed"):
        retrofit.load(path)


def test_compressed_file_is_rejected(write_file):
    path = write_file("a.safetensors", gzip.compress(AFFINE_MAP_PATH.read_bytes()))
    with pytest.raises(RetrofitError, match="compressed"):
        retrofit.load(path)


def save_with_valid_checksum(tensors, path):
    metadata = {"format": "sense-retrofit", "version": "2"}
    save_file(tensors, path, metadata | native._describe_tensors(tensors))


INDEX_TENSORS = [
    *("rows", "senses", "sense.head", "sense.pos"),
    *("link.sense", "link.term", "link.target", "link.relation"),
]


@pytest.mark.parametrize("name", INDEX_TENSORS)
@pytest.mark.parametrize("extreme", ["min", "max"])
def test_out_of_range_index_is_rejected(name, extreme, tmp_path):
    tensors = load_file(AFFINE_MAP_PATH)
    limits = np.iinfo(tensors[name].dtype)
    tensors[name][-1] = getattr(limits, extreme) or limits.max
    save_with_valid_checksum(tensors, tmp_path / "a.safetensors")
    with pytest.raises(RetrofitError, match=r"a\.safetensors is damaged \("):
        retrofit.load(tmp_path / "a.safetensors")


@pytest.mark.parametrize(
    "name", ["keys", "details", "text", "vectors", "sense_vectors", "origin", "offset", "rows"]
)
@pytest.mark.parametrize("damage", ["shortened", "missing"])
def test_shortened_or_missing_tensor_is_rejected(name, damage, tmp_path):
    tensors = load_file(AFFINE_MAP_PATH)
    values = tensors.pop(name)
    if damage == "shortened":
        tensors[name] = values[:-1]
    save_with_valid_checksum(tensors, tmp_path / "a.safetensors")
    with pytest.raises(RetrofitError, match=r"a\.safetensors is damaged \("):
        retrofit.load(tmp_path / "a.safetensors")


def test_unsupported_dtype_is_rejected(tmp_path):
    save_with_valid_checksum({"vectors": np.ones((1, 2), np.complex64)}, tmp_path / "a.safetensors")
    with pytest.raises(RetrofitError, match="stores vectors as C64"):
        retrofit.load(tmp_path / "a.safetensors")


VERSION_2_PATH = DATA_DIRECTORY / "version-2.safetensors"


def save_with_original_metadata(tensors, path):
    with safe_open(VERSION_2_PATH, "numpy") as stored:
        save_file(tensors, path, stored.metadata())


@pytest.mark.parametrize("save", [save_with_original_metadata, save_with_valid_checksum])
def test_unknown_tensor_is_ignored(save, tmp_path):
    save(load_file(VERSION_2_PATH) | {"future": np.arange(3)}, tmp_path / "a.safetensors")
    assert retrofit.load(tmp_path / "a.safetensors").most_similar("bank#1")[0][0] == "lender"


@pytest.mark.parametrize("name", ["rows", "row_checksums.vectors"])
@pytest.mark.parametrize("damage", ["modified", "missing"])
def test_version_2_tensor_must_match_its_checksum(name, damage, tmp_path):
    tensors = load_file(VERSION_2_PATH)
    values = tensors.pop(name)
    if damage == "modified":
        tensors[name] = values[::-1].copy()
    save_with_original_metadata(tensors, tmp_path / "a.safetensors")
    with pytest.raises(RetrofitError, match=f"damaged.*{name}"):
        retrofit.load(tmp_path / "a.safetensors")


def load_and_query(path):
    model = retrofit.load(path)
    return model.most_similar("bank#1"), model.explain("hot", "cold")


@given(edits=byte_edits)
def test_fuzz_native_file(edits, tmp_path):
    path, content = tmp_path / "a.safetensors", VERSION_2_PATH.read_bytes()
    path.unlink(missing_ok=True)
    assert_loads_or_raises_retrofit_error(load_and_query, path, content, edits)


@given(offset=st.integers(0, 10_000), bit=st.integers(0, 7))
def test_fuzz_bit_flip_never_changes_a_result(offset, bit, tmp_path):
    path, content = tmp_path / "a.safetensors", bytearray(VERSION_2_PATH.read_bytes())
    content[offset % len(content)] ^= 1 << bit
    path.unlink(missing_ok=True)
    path.write_bytes(content)
    with contextlib.suppress(RetrofitError):
        assert load_and_query(path) == load_and_query(VERSION_2_PATH)
