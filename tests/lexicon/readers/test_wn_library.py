import pytest
import wn
from lmf_samples import BASE_LMF, EXTENSION_LMF

from retrofit import Lexicon, RetrofitError


@pytest.fixture(autouse=True)
def _add_base_lexicon(write_file, tmp_path):
    wn.config.data_directory = tmp_path
    wn.add(write_file("tiny.xml", BASE_LMF), progress_handler=None)


def test_specifier_wordnet_lexicon_and_file_are_equivalent(tmp_path):
    details = {"pos": "a", "id": "big", "frequency": 4, "definition": "de gran tamaño"}
    expected_entries = Lexicon.load(tmp_path / "tiny.xml").to_dict()
    for source in "wn:tiny:1", wn.Wordnet("tiny"), wn.Wordnet(), wn.lexicons()[0]:
        lexicon = Lexicon.load(source)
        assert lexicon["grande"] == [
            {**details, "synonyms": ["enorme"], "antonyms": ["chico"], "forms": ["gran"]}
        ]
        assert lexicon.forms == {"gran": ["grande"]}
        assert lexicon.name == "wn:tiny:1"
        assert lexicon.to_dict() == expected_entries


def test_extension_is_read_with_its_base(write_file):
    wn.add(write_file("extra.xml", EXTENSION_LMF), progress_handler=None)
    for source in "wn:extra", wn.Wordnet("extra"), wn.lexicons(lexicon="extra")[0]:
        lexicon = Lexicon.load(source)
        assert lexicon["menudo"][0]["synonyms"] == ["chico"]
        assert lexicon["grande"][0]["synonyms"] == ["enorme"]


def test_invalid_sources_raise():
    with pytest.raises(RetrofitError, match="wn download absent"):
        Lexicon.load("wn:absent")
    with pytest.raises(RetrofitError, match=r"from a wn\.Synset"):
        Lexicon.load(wn.synsets()[0])
