from pathlib import Path

import pytest
from fuzzing import assert_loads_or_raises_retrofit_error, byte_edits
from hypothesis import given

import retrofit

SAMPLE_FILES = {
    "a.safetensors": (Path(__file__).parents[1] / "data" / "version-1.safetensors").read_bytes(),
}


@pytest.mark.parametrize("name", SAMPLE_FILES)
@given(edits=byte_edits)
def test_fuzz_vector_files(name, tmp_path_factory, edits):
    path = tmp_path_factory.mktemp("fuzz") / name
    assert_loads_or_raises_retrofit_error(retrofit.load, path, SAMPLE_FILES[name], edits)
