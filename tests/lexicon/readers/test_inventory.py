from functools import partial

import pytest
from fuzzing import assert_loads_or_raises_retrofit_error, byte_edits
from hypothesis import given

from retrofit import Lexicon


def test_inventories_with_tags_and_weights(write_file):
    text = 'iron#NN\t0\tsteel#NN#1:40, 10,000:3\niron#NN\t1\t"wedge#2:0.5"\tclub:2\n'
    assert Lexicon.load(write_file("a.csv", text))["iron"] == [
        {"pos": "n", "id": "iron%0", "synonyms": {"steel": 40, "10,000": 3}},
        {"pos": "n", "id": "iron%1", "synonyms": {"wedge": 0.5}, "broader": {"club": 2}},
    ]


@pytest.mark.parametrize("format_name", [None, "inventory"])
@given(edits=byte_edits)
def test_fuzz_inventory(format_name, tmp_path, edits):
    content = "word\tcid\tcluster\tisas\niron#NN\t0\tsteel#NN#1:40, 10,000:3\tmetal:2\n"
    load = partial(Lexicon.load, format=format_name)
    assert_loads_or_raises_retrofit_error(load, tmp_path / "a.txt", content.encode(), edits)


def test_sense_ids_and_targets_are_normalized(write_file):
    text = "cafe\u0301\t0\tbistro:1\nbistro\t0\tcafé#0:1\n"
    lexicon = Lexicon.load(write_file("a.tsv", text))
    assert lexicon["café"][0]["id"] == "café%0"
    assert lexicon.links.target.tolist() == [-1, 0]
