import pytest

from retrofit import Lexicon, RetrofitError


@pytest.mark.parametrize("word", ["\x80", "Ã©", "±§±§", "ñ"])
def test_valid_utf8_is_never_read_as_another_encoding(word, write_file):
    assert Lexicon.load(write_file("a.txt", f"a {word}\n"))["a"] == [{"synonyms": [word]}]


@pytest.mark.parametrize(
    "name",
    [
        *("no_antonyms.txt", "withoutAntonyms.txt", "nonantonyms.txt", "antonym-free.txt"),
        *("opposites.txt", "non_synonyms.txt", "synonyms_antonyms.txt", "hypernyms.txt"),
    ],
)
@pytest.mark.parametrize("text", ["hot cold", "hot, cold", '{"hot": ["cold"]}'])
def test_ambiguous_file_name_needs_an_explicit_relation(name, text, write_file):
    path = write_file(name, text)
    with pytest.raises(RetrofitError, match=f"{name}.*synonyms or antonyms.*--lexicon-relation"):
        Lexicon.load(path)
    assert Lexicon.load(path, relation="antonym")["hot"] == [{"antonyms": ["cold"]}]
    assert Lexicon.load(path, relation="synonym")["hot"] == [{"synonyms": ["cold"]}]
    assert Lexicon.load({"big": ["large"]}, antonyms=path)["hot"][0]["antonyms"] == ["cold"]


def test_file_name_is_ignored_if_the_content_names_relations(write_file):
    path = write_file("no_antonyms.csv", "word,synonyms\nhot,warm\n")
    assert Lexicon.load(path)["hot"] == [{"synonyms": ["warm"]}]
