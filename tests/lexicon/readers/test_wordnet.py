import pytest
from fuzzing import assert_loads_or_raises_retrofit_error, byte_edits
from hypothesis import given
from hypothesis import strategies as st

from retrofit import Lexicon, RetrofitError
from retrofit.lexicon.readers.wordnet import read_sense_keys

FILES = {
    "index.noun": "  1 The licence\nhigh_tide n 1 0 1 0 00000001\nebb n 1 1 ! 1 0 00000002\n",
    "index.sense": "ebb%1:11:01:: 00000002 1 0\nhigh_tide%1:11:00:: 00000001 1 7\n",
    "noun.exc": "ebbes ebb\n",
    "data.noun": (
        "00000001 11 n 02 high_tide 0 flood 0 002 ! 00000002 n 0101 @ 00000009 n 0000 | a | b\n"
        "00000002 11 n 01 ebb 1 000 | the outward flow\n"
    ),
}


def write_database(write_file, files=FILES):
    paths = [write_file(f"wn/{name}", content) for name, content in files.items()]
    return paths[0].parent


def test_wordnet_directory(write_file):
    directory = write_database(write_file)
    lexicon = Lexicon.load(directory)
    details = {"pos": "n", "id": "high_tide.n.01", "frequency": 7, "definition": "a | b"}
    assert lexicon["high tide"] == [{**details, "synonyms": ["flood"], "antonyms": ["ebb"]}]
    assert lexicon.notes == {"pointers to a missing synset": 1}
    assert read_sense_keys(directory)["high tide", "high_tide.n.01"] == ("high_tide%1:11:00::", 1)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (FILES | {"index.noun": "ebb n 2 0 1 0 00000002\n"}, r"index\.noun, line 1 .*'ebb n 2"),
        (FILES | {"data.verb": ""}, r"only one of data\.verb and index\.verb"),
        ({"notes.txt": "big large\n"}, r"has no data\.noun"),
    ],
)
def test_invalid_directory_raises(files, message, write_file):
    with pytest.raises(RetrofitError, match=message):
        Lexicon.load(write_database(write_file, files))


@given(name=st.sampled_from(list(FILES)), edits=byte_edits)
def test_fuzz_wordnet(name, edits, write_file):
    path = write_database(write_file) / name
    assert_loads_or_raises_retrofit_error(
        lambda path: Lexicon.load(path.parent), path, FILES[name].encode(), edits
    )
