"""Hub models, from a temporary cache or a mock of the download function."""

from unittest.mock import Mock

import huggingface_hub
import pytest
from huggingface_hub import constants, errors
from model_samples import EMBEDDINGS, TENSOR_NAME, write_json, write_model, write_sharded_model
from numpy.testing import assert_array_equal

import retrofit
from retrofit import RetrofitError


@pytest.fixture
def create_snapshot(tmp_path, monkeypatch):
    """Put the Hub client offline, and return a function that adds a revision to its cache."""
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))

    def create_snapshot(branch="main", commit="a" * 40):
        repository = tmp_path / "models--owner--model"
        (repository / "refs").mkdir(parents=True, exist_ok=True)
        (repository / "refs" / branch).write_text(commit)
        return repository / "snapshots" / commit

    return create_snapshot


def test_cached_sharded_model_loads_offline(create_snapshot):
    write_sharded_model(create_snapshot())
    assert_array_equal(retrofit.load("hf:owner/model", words=[]).vectors, EMBEDDINGS[1:3])


def test_cached_static_model_loads_offline(create_snapshot):
    snapshot = create_snapshot()
    write_model(snapshot / "0_StaticEmbedding")
    write_json(snapshot / "modules.json", [{"path": "0_StaticEmbedding"}])
    assert_array_equal(retrofit.load("hf:owner/model", words=[]).vectors, EMBEDDINGS[1:3])


@pytest.mark.parametrize(("suffix", "scale"), [("", 1), ("@v2", 2), ("@" + "b" * 40, 2)])
def test_revision_selects_snapshot(suffix, scale, create_snapshot):
    write_model(create_snapshot())
    write_model(create_snapshot("v2", "b" * 40), {TENSOR_NAME: 2 * EMBEDDINGS})
    table = retrofit.load(f"hf:owner/model{suffix}", words=[])
    assert_array_equal(table.vectors, scale * EMBEDDINGS[1:3])


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("hf:owner/model", r"model\.safetensors is not in the local cache"),
        ("hf:owner/other", r"tokenizer\.json is not in the local cache"),
        ("hf:owner/model@", "no revision after '@'"),
        ("hf:./no/such/directory", "not a directory or a model name"),
        ("hf:", "not a directory or a model name"),
    ],
)
def test_unavailable_model_is_rejected(source, message, create_snapshot):
    (write_model(create_snapshot()) / "model.safetensors").unlink()
    with pytest.raises(RetrofitError, match=message):
        retrofit.load(source)


@pytest.mark.parametrize(
    ("error_type", "message"),
    [
        (errors.GatedRepoError, "gated. Request access.*hf auth login"),
        (errors.RepositoryNotFoundError, "no public model 'owner/model'"),
        (errors.RevisionNotFoundError, "no revision 'v2'"),
        (errors.RemoteEntryNotFoundError, r"has no tokenizer\.json"),
        (errors.HfHubHTTPError, "HfHubHTTPError. Check the connection"),
    ],
)
def test_hub_error_names_remedy(error_type, message, monkeypatch):
    download = Mock(side_effect=error_type("failure", response=Mock(headers={})))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    with pytest.raises(RetrofitError, match=message):
        retrofit.load("hf:owner/model@v2")
