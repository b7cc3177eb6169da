"""Exports: compatibility with other tools, options, and failed writes."""

import os
import subprocess
import sys

import numpy as np
import pytest
import spacy
import synthetic_data
from numpy.testing import assert_allclose, assert_array_equal

import retrofit
from retrofit import RetrofitError
from retrofit.numeric.row_operations import compute_norms

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


@pytest.mark.gensim
@pytest.mark.parametrize("name", ["a.txt", "a.vec.gz", "a.bin", "a.bin.bz2", "a.kv", "a.kv.gz"])
@pytest.mark.parametrize("rows", ["words", "senses", "both"])
def test_gensim_opens_every_export(rows, name, model, tmp_path):
    from gensim.models import KeyedVectors

    model.export(tmp_path / name, rows=rows)
    if ".kv" in name:
        loaded = KeyedVectors.load(str(tmp_path / name))
    else:
        loaded = KeyedVectors.load_word2vec_format(str(tmp_path / name), binary=".bin" in name)
    words, senses = model.index_to_key, model.sense_vectors.index_to_key
    assert loaded.index_to_key == {"words": words, "senses": senses, "both": words + senses}[rows]
    assert_array_equal(loaded.vectors, model[loaded.index_to_key])


@pytest.mark.parametrize("header", [True, False])
def test_spacy_opens_text_exports(header, model, tmp_path):
    model.export(tmp_path / "a.txt", header=header)
    assert (tmp_path / "a.txt").read_text().startswith("the ") != header
    command = ["spacy", "init", "vectors", "en", tmp_path / "a.txt", tmp_path / "nlp"]
    subprocess.run([sys.executable, "-m", *command], check=True)
    assert_array_equal(spacy.load(tmp_path / "nlp").vocab["hot"].vector, model["hot"])


def test_unit_option_normalizes_words_and_senses(model, tmp_path):
    model.export(tmp_path / "a.safetensors", unit=True)
    loaded = retrofit.load(tmp_path / "a.safetensors")
    assert_allclose(compute_norms(loaded[["hot", "bank#1"]]), 1, rtol=1e-6)
    assert compute_norms(model.vectors).max() > 2


@pytest.mark.parametrize("name", ["a.txt", "a.bin"])
def test_keys_with_spaces_are_rejected_or_replaced(name, tmp_path):
    vectors = {"new york": [1, 2], "cat": [3, 4]}
    with pytest.raises(RetrofitError, match=r"'new york'.*spaces="):
        retrofit.export(vectors, tmp_path / name)
    with pytest.raises(RetrofitError, match="both be written as 'new_york'"):
        retrofit.export(vectors | {"new_york": [5, 6]}, tmp_path / name, spaces="_")
    assert not list(tmp_path.iterdir())
    retrofit.export(vectors, tmp_path / name, spaces="_")
    assert retrofit.load(tmp_path / name).index_to_key == ["new_york", "cat"]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.text", {}, "Did you mean '.txt'"),
        ("absent/a.txt", {}, "does not exist"),
        ("a.safetensors.gz", {}, "cannot be compressed"),
        ("a.bin", {"header": False}, "requires a header"),
        ("a.txt", {"rows": "senses"}, "no senses"),
        ("a.txt", {"units": True}, "Did you mean 'unit'"),
    ],
)
def test_invalid_path_or_option_writes_nothing(name, options, message, table, tmp_path):
    with pytest.raises(RetrofitError, match=message):
        retrofit.export(table, tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


# Past the limit on file size, a write fails as on a full disk, or the signal kills the process.
FILE_SIZE_LIMIT_SCRIPT = """
import resource, signal, sys
import numpy
from retrofit import RetrofitError, storage
table = storage.read(dict(enumerate(numpy.random.default_rng(0).random((500, 50)))))
signal.signal(signal.SIGXFSZ, getattr(signal, sys.argv[2]))
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
try:
    storage.write(table, sys.argv[1])
except RetrofitError as error:
    sys.exit(str(error))
"""


@posix_only
@pytest.mark.parametrize(
    "name",
    ["a.txt.gz", "a.bin", pytest.param("a.kv", marks=pytest.mark.gensim), "a.npy", "a.safetensors"],
)
@pytest.mark.parametrize("killed", [False, True])
def test_failed_or_killed_write_preserves_the_existing_file(killed, name, write_file):
    path = write_file(name, "original")
    command = [
        sys.executable,
        "-B",
        "-c",
        FILE_SIZE_LIMIT_SCRIPT,
        path,
        "SIG_DFL" if killed else "SIG_IGN",
    ]
    process = subprocess.run(command, capture_output=True, text=True)
    assert path.read_text() == "original"
    if killed:
        assert process.returncode < 0
    else:
        assert process.stderr.startswith(f"Cannot write {path}")
        assert list(path.parent.iterdir()) == [path]


@posix_only
def test_memory_mapped_file_can_be_replaced_through_a_symlink(model, tmp_path):
    path, link = tmp_path / "a.safetensors", tmp_path / "link.safetensors"
    model.export(path)
    path.chmod(0o640)
    link.symlink_to(path)
    mapped = retrofit.load(path)
    mapped["hot"] = np.ones(synthetic_data.DIMENSION)
    assert_array_equal(retrofit.load(path)["hot"], model["hot"])
    mapped.export(link)
    assert (link.is_symlink(), path.stat().st_mode & 0o777) == (True, 0o640)
    assert_array_equal(retrofit.load(path).vectors, mapped.vectors)


def test_sense_only_fit_requires_the_rows_option(table, entries, tmp_path):
    model = retrofit.fit(table, entries, method="senseasim")
    with pytest.raises(RetrofitError, match="changes only sense vectors"):
        model.export(tmp_path / "a.txt")
    model.export(tmp_path / "a.txt", rows="senses")
    assert "bank#1" in retrofit.load(tmp_path / "a.txt")


def test_fit_with_unchanged_report_can_be_exported(tmp_path):
    table = {"hot": [1, 0], "car": [0, 1]} | {f"w{number}": [1, 1] for number in range(50_000)}
    model = retrofit.fit(table, {"hot": {"broader": ["car"]}}, method="faruqui")
    assert model.report.before == model.report.after  # its sample misses both words
    model.export(tmp_path / "a.bin")
    assert retrofit.load(tmp_path / "a.bin").similarity("hot", "car") > 0.5


def test_export_does_not_overwrite_its_source(write_file):
    path = write_file("a.txt", "cat 3 4\n")
    with pytest.raises(RetrofitError, match="overwrite the input"):
        retrofit.export(path, path, unit=True)
    assert path.read_text() == "cat 3 4\n"
