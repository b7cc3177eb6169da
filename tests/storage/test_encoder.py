"""Tables of an encoder's pooled output, and the rows that a user's lexicon adds."""

import shutil
import sys

import numpy as np
import onnxruntime
import pytest
from huggingface_hub import hf_hub_download
from model_samples import write_json, write_model
from numpy.testing import assert_allclose, assert_array_equal

import retrofit
from retrofit import Lexicon, RetrofitError, storage
from retrofit.cli import main
from retrofit.storage import encoder
from retrofit.utils.progress import configure_progress

MODEL = "Xenova/all-MiniLM-L6-v2"
SOURCE = f"encoder:{MODEL}"
CAR_TOKEN_IDS = [101, 2482, 102]
GLOSSARY = {"2FA": {"synonyms": ["two-factor authentication"]}, "car": {"synonyms": ["motorcar"]}}


@pytest.fixture(scope="module")
def model_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("encoder")
    for filename in "tokenizer.json", "onnx/model.onnx":
        shutil.copy(hf_hub_download(MODEL, filename), directory)
    return directory


@pytest.fixture(scope="module")
def car_states(model_directory):
    token_ids = np.array([CAR_TOKEN_IDS])
    inputs = {"attention_mask": token_ids * 0 + 1, "token_type_ids": token_ids * 0}
    session = onnxruntime.InferenceSession(model_directory / "model.onnx")
    return session.run(None, {"input_ids": token_ids, **inputs})[0][0]


@pytest.fixture
def short_vocabulary(monkeypatch):
    words = ["cat", "dog", "car", "tree", "catalpa", "giraffe"]
    monkeypatch.setattr(encoder, "_list_default_words", lambda tokenizer: words)
    return words


def declare_modules(directory, pooling, *class_names):
    modules = [
        {"type": f"sentence_transformers.models.{name}", "path": name}
        for name in ("Transformer", "Pooling", *class_names)
    ]
    write_json(directory / "modules.json", modules)
    write_json(directory / "Pooling/config.json", pooling)
    return f"encoder:{directory}"


@pytest.mark.parametrize("suffix", ["", "@main"])
def test_rows_are_mean_outputs_in_the_requested_order(suffix, car_states):
    words = ["single sign-on", "Car", "automobile", "caruso", "Café", "car", "", "\U0001f9ff"]
    table = retrofit.load(SOURCE + suffix, words=words)
    assert table.index_to_key == ["single sign-on", "car", "automobile", "caruso", "cafe"]
    assert table.load_notes == {"words that the tokenizer cannot spell": 2}
    assert_allclose(table["CAR"], car_states.mean(axis=0), atol=1e-5)
    assert table.most_similar("car")[0][0] == "automobile"
    assert "Café" in table


def test_default_rows_start_with_the_tokens_and_show_progress(capsys):
    with configure_progress(True):
        table = storage.read(SOURCE, limit=50)
    assert "Encoding" in capsys.readouterr().err
    assert table.keys == storage.read("hf:sentence-transformers/all-MiniLM-L6-v2", limit=50).keys


@pytest.mark.parametrize(
    ("pooling", "weights"),
    [
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, [[1, 0, 0]]),
        ({"pooling_mode": "lasttoken"}, [[0, 0, 1]]),
        ({"pooling_mode_weightedmean_tokens": True}, [[1 / 6, 2 / 6, 3 / 6]]),
        ({"pooling_mode": ["mean_sqrt_len_tokens", "cls"]}, [[3**-0.5] * 3, [1, 0, 0]]),
    ],
)
def test_declared_pooling(pooling, weights, model_directory, car_states):
    table = retrofit.load(declare_modules(model_directory, pooling), words=["car"])
    assert_allclose(table["car"], (weights @ car_states).ravel(), atol=1e-5)


def test_declared_normalization(model_directory, car_states):
    source = declare_modules(model_directory, {"pooling_mode": "max"}, "Normalize")
    expected = car_states.max(axis=0) / np.linalg.norm(car_states.max(axis=0))
    assert_allclose(retrofit.load(source, words=["car"])["car"], expected, atol=1e-5)


@pytest.mark.parametrize(
    ("mode", "class_names", "words", "message"),
    [
        ("median", [], ["car"], r"pooling modes \['median'\]"),
        ("mean", ["Dense"], ["car"], "has a Dense module"),
        ("mean", [], [], "has no word"),
        ("mean", [], ["car " * 600], "a text of 602 tokens"),
    ],
)
def test_unsupported_input_is_rejected(mode, class_names, words, message, model_directory):
    source = declare_modules(model_directory, {"pooling_mode": mode}, *class_names)
    with pytest.raises(RetrofitError, match=message):
        retrofit.load(source, words=words)


def test_missing_or_damaged_export_is_rejected(tmp_path, monkeypatch):
    source = f"encoder:{write_model(tmp_path)}"
    with pytest.raises(RetrofitError, match=r"no onnx/model\.onnx.*use hf:"):
        retrofit.load(source)
    (tmp_path / "model.onnx").write_bytes(b"truncated")
    with pytest.raises(RetrofitError, match=r"model\.onnx is damaged"):
        retrofit.load(source)
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(RetrofitError, match=r"\[encoder\] extra"):
        retrofit.load(source)


def test_spelling_match_is_dropped_unless_requested(short_vocabulary):
    assert storage.read(SOURCE).keys == ["cat", "dog", "car", "tree", "giraffe"]
    lexicon = Lexicon.from_dict({"catalpa": {"synonyms": ["tree"]}})
    assert storage.read(SOURCE, lexicon=lexicon).keys == short_vocabulary


def test_fit_encodes_user_terms_after_the_default_words(short_vocabulary):
    lexicon = Lexicon.load("wordnet") | Lexicon.from_dict(GLOSSARY)
    model = retrofit.fit(SOURCE, lexicon, workers=1)
    assert model.index_to_key[:5] == ["cat", "dog", "car", "tree", "giraffe"]
    assert sorted(model.index_to_key[5:]) == ["2fa", "motorcar", "two-factor authentication"]
    assert_array_equal(model.vectors, retrofit.fit(SOURCE, lexicon, workers=2).vectors)


def test_command_passes_user_terms_to_the_tokenizer(tmp_path):
    source, output_path = f"hf:{write_model(tmp_path / 'model')}", tmp_path / "out.safetensors"
    write_json(tmp_path / "terms.json", {"Walking": {"synonyms": ["a walk"]}})
    arguments = ["fit", source, "--lexicon", str(tmp_path / "terms.json"), "-o", str(output_path)]
    assert main(arguments) == 0
    model = retrofit.load(output_path)
    assert model.index_to_key == ["a", "walk", "walking", "a walk"]
    assert model.fit.input_rows.min() == 0  # Each row came from the model, not from its links.
