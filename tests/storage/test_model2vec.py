"""The model2vec export: its directory, its tokenizer, and the real consumer."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file
from tokenizers import Tokenizer

import retrofit
from retrofit import RetrofitError
from retrofit.cli import main
from retrofit.model.table import EmbeddingTable
from retrofit.storage import model2vec

CONSUMER_SCRIPT = """
import json, sys
from model2vec import StaticModel
model = StaticModel.from_pretrained(sys.argv[1])
json.dump(model.encode(json.load(sys.stdin)).tolist(), sys.stdout)
"""
KEYS = [
    *("single", "sign", "on", "sign-on", "single sign-on", "e-mail", "e - mail", "C++", "C"),
    *("dog", "dog.", "us", "US", "New_York", "don't", "café", "東京", "हिन्दी", "οδος", "[UNK]"),
    *("a  b", "🙂", "3.5", "node.js", "x" * 300),
]
EXPECTED_KEYS_BY_TEXT = {
    "Use single\n sign-on, (dog)!": ["single sign-on", "dog"],
    "Single Sign-On": ["single sign-on"],
    "single sign-online": ["single", "sign"],
    "nonsingle sign-on hotdog dogs": ["sign-on"],
    "Dog saw a DOG.": ["dog", "dog"],
    "US, us": ["US", "us"],
    "in New York": ["New_York"],
    "Don\u2019t, cafe\u0301": ["don't", "café"],
    "私は東京に": ["東京"],
    "zzz " * 2000 + "dog": ["dog"],
    "zzz": [],
    " ": [],
    "": [],
}


def create_table(keys, **fields):
    vectors = np.random.default_rng(0).normal(size=(len(keys), 8)).astype(np.float32)
    return EmbeddingTable(keys, vectors, **fields)


def export_table(table, path, **options):
    retrofit.export(table, path, format="model2vec", **options)
    return path


def read_files(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


def encode_with_model2vec(directory, texts):
    command = [os.environ["MODEL2VEC_PYTHON"], "-c", CONSUMER_SCRIPT, directory]
    return np.array(json.loads(subprocess.check_output(command, input=json.dumps(texts).encode())))


def encode_with_tokenizers(directory, texts):
    """Mean pooling as in model2vec, with this package's version of tokenizers."""
    tokenizer = Tokenizer.from_file(str(directory / "tokenizer.json")).compile()
    tensors = load_file(directory / "model.safetensors")
    token_vectors = tensors["embeddings"][tensors.get("mapping", slice(None))]
    unknown_id = tokenizer.token_to_id("[UNK]")
    id_lists = [[i for i in e.ids if i != unknown_id] for e in tokenizer.encode_batch(texts)]
    return np.array([token_vectors[ids].sum(0) / max(len(ids), 1) for ids in id_lists])


@pytest.fixture(
    params=[
        encode_with_tokenizers,
        pytest.param(encode_with_model2vec, marks=pytest.mark.model2vec),
    ]
)
def assert_encodings(request, tmp_path):
    def assert_encodings(table, expected_keys_by_text):
        directory = export_table(table, tmp_path / "static")
        expected_keys_by_text = {key: [key] for key in table.keys} | expected_keys_by_text
        vectors = request.param(directory, list(expected_keys_by_text))
        for (text, keys), vector in zip(expected_keys_by_text.items(), vectors, strict=True):
            expected = table.vectors[[table.index[key] for key in keys]].sum(0) / max(len(keys), 1)
            np.testing.assert_allclose(vector, expected, atol=1e-6, err_msg=text)

    return assert_encodings


def test_keys_and_sentences_encode_to_their_vectors(assert_encodings):
    assert_encodings(create_table(KEYS), EXPECTED_KEYS_BY_TEXT)


def test_uncased_table_ignores_case_and_accents(assert_encodings):
    table = create_table(["cafe", "iphone", "οδος"], lowercase_keys=True)
    assert_encodings(table, {"CAFÉ iPhone": ["cafe", "iphone"], "ΟΔΟΣ": ["οδος"]})


def test_uncased_table_with_accented_keys_keeps_accents(assert_encodings):
    assert_encodings(create_table(["si", "sí"], lowercase_keys=True), {"SÍ": ["sí"]})


def test_case_is_ignored_if_no_keys_differ_by_case(assert_encodings):
    assert_encodings(create_table(["iphone", "SSO"]), {"iPhone sso": ["iphone", "SSO"]})


def test_added_term_encodes_with_capitals(assert_encodings, monkeypatch):
    monkeypatch.setattr(model2vec, "_CAPITALIZED_ROW_COUNT", 0)
    model = retrofit.fit(create_table(["login", "us", "US"]), {"single sign-on": ["login"]})
    assert_encodings(retrofit.storage.read(model), {"Single sign-on?": ["single sign-on"]})


@pytest.mark.model2vec
def test_unit_normalizes_words_and_sentences(tmp_path):
    directory = export_table(create_table(KEYS), tmp_path / "static", unit=True)
    vectors = encode_with_model2vec(directory, ["dog", "single dog"])
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-6)


@pytest.mark.parametrize("is_uncased", [False, True])
def test_load_reads_export(tmp_path, is_uncased):
    table = create_table([*KEYS, " ", "a b", 7], lowercase_keys=is_uncased)
    loaded = retrofit.storage.read(retrofit.load(export_table(table, tmp_path / "static")))
    assert (loaded.keys, loaded.lowercase_keys) == (table.keys, is_uncased)
    np.testing.assert_array_equal(loaded.vectors, table.vectors)


def test_export_replaces_earlier_export_and_keeps_other_files(model, tmp_path):
    directory = export_table(create_table(KEYS), tmp_path / "static")
    (directory / "notes.txt").write_text("notes")
    model.export(directory, format="model2vec")
    assert retrofit.load(directory).index_to_key == model.index_to_key
    assert read_files(directory)["notes.txt"] == b"notes"


@pytest.mark.parametrize("filename", ["config.json", "tokenizer.json", "model.safetensors"])
def test_file_of_another_program_is_not_replaced(write_file, filename):
    path = write_file(f"static/{filename}", "{}")
    with pytest.raises(RetrofitError, match=filename):
        export_table(create_table(KEYS), path.parent)
    assert read_files(path.parent) == {filename: b"{}"}


def test_invalid_destination_or_format_is_refused(tmp_path, write_file):
    directory = export_table(create_table(KEYS), tmp_path / "static")
    with pytest.raises(RetrofitError, match="overwrite the input"):
        export_table(directory, directory)
    with pytest.raises(RetrofitError, match="it is a file"):
        export_table(directory, write_file("notes.txt", "notes"))
    with pytest.raises(RetrofitError, match="model2vec"):
        retrofit.export(directory, tmp_path / "other", format="model2vex")


@pytest.mark.parametrize("filename", ["config.json", "tokenizer.json", "model.safetensors"])
def test_failed_rename_keeps_earlier_export(tmp_path, monkeypatch, filename):
    directory = export_table(create_table(KEYS), tmp_path / "static")
    expected_files, replace_path = read_files(directory), Path.replace

    def replace_or_fail(source, target):
        if source.parts[-2:] == ("files", filename):
            raise OSError("No space left on device")
        return replace_path(source, target)

    monkeypatch.setattr(Path, "replace", replace_or_fail)
    with pytest.raises(RetrofitError, match="No space"):
        export_table(create_table(["dog"]), directory, unit=True)
    assert read_files(directory) == expected_files


def test_invalid_key_leaves_no_directory(tmp_path):
    with pytest.raises(RetrofitError, match="not valid text"):
        export_table(create_table(["\ud800"]), tmp_path / "static")
    assert not list(tmp_path.iterdir())


def test_commands_write_model2vec(tmp_path, write_file):
    vectors_path = write_file("vectors.txt", "2 2\ncheap 1 0.5\ninexpensive 0.5 1\n")
    lexicon_path = write_file("terms.csv", "word,synonyms\ncheap,inexpensive\n")
    arguments = [str(vectors_path), "-o", str(tmp_path / "static"), "--output-format", "model2vec"]
    assert main(["fit", *arguments, "-l", str(lexicon_path)]) == 0
    assert retrofit.load(tmp_path / "static").similarity("cheap", "inexpensive") > 0.81
    assert main(["convert", *arguments]) == 0
    assert retrofit.load(tmp_path / "static")["cheap"].tolist() == [1, 0.5]
