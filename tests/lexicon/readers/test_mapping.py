import json

import pytest
from fuzzing import assert_loads_or_raises_retrofit_error
from hypothesis import given
from hypothesis import strategies as st

from retrofit import Lexicon, RetrofitError
from retrofit.lexicon.readers.mapping import METADATA_FIELDS


@pytest.mark.parametrize("sense", [{"layer": -1}, {"layer": "top"}, {"targets": ["a"]}])
def test_invalid_metadata_is_refused(sense):
    with pytest.raises(RetrofitError, match=f"entry 'big': {next(iter(sense))} is"):
        Lexicon.from_dict({"big": {"synonyms": ["large"], **sense}})


def test_duplicate_keys_are_merged(write_file):
    path = write_file("a.json", '{"big": ["large"], "big": ["huge"]}')
    assert Lexicon.load(path) == {"big": [{"synonyms": ["large", "huge"]}]}


field_names = st.sampled_from(["synonyms", "antonyms", "word", *METADATA_FIELDS])
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda values: st.lists(values, max_size=3) | st.dictionaries(field_names, values, max_size=3),
    max_leaves=8,
)


@given(entries=st.dictionaries(st.text(max_size=3), json_values, max_size=3))
def test_fuzz_json_values(tmp_path, entries):
    content = json.dumps(entries).encode()
    assert_loads_or_raises_retrofit_error(Lexicon.load, tmp_path / "a.json", content, [])
