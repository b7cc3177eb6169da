import pytest
from fuzzing import assert_loads_or_raises_retrofit_error, byte_edits
from hypothesis import given

from retrofit import Lexicon, RetrofitError


@pytest.mark.parametrize(
    ("header", "encoding", "head", "term", "label"),
    [
        ("ISO8859-1", "latin1", "pequeño", "grande", "Antónimo"),
        ("ISO8859-2", "iso8859-2", "mały", "duży", "antonim"),
        ("\ufeffUTF-8", "utf-8", "малый", "большой", "антоним"),
        ("UTF-8", "utf-8", "klein", "groß", "Gegenteil"),
    ],
)
def test_mythes_in_other_languages(header, encoding, head, term, label, write_file):
    text = f"{header}\n|1\n-|x\n{head}|2\n-|{term} ({label})|y (generic term)\n({label})|{term}\n"
    lexicon = Lexicon.load(write_file("th.dat", text.encode(encoding)))
    assert lexicon.to_dict() == {
        head: [{"broader": ["y"], "antonyms": [term]}, {"antonyms": [term]}]
    }
    assert lexicon.notes == {"senses with no headword": 1}


@pytest.mark.parametrize(
    ("labels", "expected_pos"),
    [
        (["noun", "Nom", "podst. jm.", "s.m.", "s.f.inv.", "m.", "f. fig."], "n"),
        (["verb", "Verbe", "slov.", "v.", "v.tr.", "v. Alterare", "tr.", "intr.-prnl."], "v"),
        (["adj", "Adjectif", "příd. jm.", "agg.", "agg. Piacevole", "adj."], "a"),
        (["adv", "Adverbe", "přísl.", "avv."], "r"),
        (["Nom Verbe", "Adjectif Nom", "?", "fig.", "prep."], None),
    ],
)
def test_part_of_speech_labels(labels, expected_pos, write_file):
    meanings = "".join(f"({label})|term{index}\n" for index, label in enumerate(labels))
    lexicon = Lexicon.load(write_file("th.dat", f"UTF-8\nword|{len(labels)}\n{meanings}"))
    assert [sense.get("pos") for sense in lexicon["word"]] == [expected_pos] * len(labels)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("UTF-8\nbig|3\n-|large\ncar|1\n-|auto\n", r"line 2: .*'big\|3'"),
        ("UTF-8\nbig|1\n-|large\n-|huge\n", r"line 4: .*'-\|huge'"),
        ("counts\nbig|1\nlarge|2\n", "Line 1 must be an encoding"),
    ],
)
def test_malformed_file_raises(text, message, write_file):
    with pytest.raises(RetrofitError, match=message):
        Lexicon.load(write_file("th.dat", text), format="mythes")


@given(edits=byte_edits)
def test_fuzz_mythes(edits, tmp_path):
    content = "ISO8859-1\nbig|2\n(adj)|large|small (antonym)\n-|grown\ncafé|1\n(Nom)|bistro\n"
    path = tmp_path / "th.dat"
    assert_loads_or_raises_retrofit_error(Lexicon.load, path, content.encode("latin1"), edits)
