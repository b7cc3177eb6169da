import pytest

import retrofit
from retrofit.methods.registry import METHODS

PRIVATE_ENTRIES = {
    "secrethead": {"synonyms": ["hot", "secretterm"], "definition": "secretdefinition"},
    "hot": {"synonyms": ["warm", "publicsynonym"], "indirect_antonyms": ["secretantonym"]},
    "warm": {"synonyms": ["hot"], "antonyms": ["cold"]},
}


@pytest.mark.parametrize("method", METHODS)
def test_export_omits_entries_that_no_query_returns(method, table, tmp_path):
    options = {"add_unknown": False} if method == "contrast" else {}
    model = retrofit.fit(table, PRIVATE_ENTRIES, method=method, **options)
    model.export(path := tmp_path / "model.safetensors")
    assert b"secret" not in path.read_bytes()
    assert (b"publicsynonym" in path.read_bytes()) == (method != "faruqui")
    loaded = retrofit.load(path)
    assert loaded.senses("hot") == model.senses("hot")
    assert loaded.explain("hot", "warm") == model.explain("hot", "warm")


def test_export_omits_the_entries_of_removed_rows(model, tmp_path):
    model.export(path := tmp_path / "model.safetensors")
    assert b"put cash in a bank" in path.read_bytes()
    truncated = retrofit.load(path, limit=model.get_index("bank"))
    truncated.export(path := tmp_path / "truncated.safetensors")
    assert b"put cash in a bank" not in path.read_bytes()
    assert retrofit.load(path).senses("hot") == model.senses("hot")
