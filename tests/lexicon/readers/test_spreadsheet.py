from functools import partial

import pytest
from fuzzing import assert_loads_or_raises_retrofit_error, byte_edits
from hypothesis import given

from retrofit import Lexicon, RetrofitError


@pytest.mark.parametrize(
    "text",
    [
        "WORD;Synonyms;ANTONYMS\nbig;large, huge;small\n",
        "Word\tSynonym(s)\tOpposites\nbig\tlarge; huge\tsmall\n",
        'My terms,,\n,,\nword,synonyms,antonyms\n,,\nbig,"large,huge,",small\n,,\n',
        ",word,synonyms,antonyms,related\n0,big,\"['large', 'huge']\",['small'],None\n",
        "sep=;\nword;synonyms;antonyms\nbig;large|huge;small\n",
        "antonym,word,synonym 1,synonym 2,notes\nsmall, big ,large,huge,check this\n",
        'word,synonyms,antonyms,broader\nbig,"large\nhuge",small,-\n',
    ],
)
def test_spreadsheet_layouts(text, write_file):
    expected = {"big": [{"synonyms": ["large", "huge"], "antonyms": ["small"]}]}
    assert Lexicon.load(write_file("a.csv", text)).to_dict() == expected


def test_null_words_are_terms(write_file):
    text = "word,synonyms,antonyms\nsodium,Na,\ngrandma,nan,grandpa\ngranny,nan,\nvoid,null,full\n"
    lexicon = Lexicon.load(write_file("a.csv", text))
    assert [senses[0]["synonyms"] for senses in lexicon.values()] == [
        ["Na"],
        ["nan"],
        ["nan"],
        ["null"],
    ]


@pytest.mark.parametrize("marker", ["NA", "nan", "NULL", "None", "none", "#N/A"])
def test_column_placeholders_are_empty(marker, write_file):
    text = f"word,synonyms,antonyms,frequency\ntv,telly,{marker},{marker}\nsodium,Na,{marker},3\n"
    assert Lexicon.load(write_file("a.csv", text)) == {
        "tv": [{"synonyms": ["telly"]}],
        "sodium": [{"synonyms": ["Na"], "frequency": 3}],
    }


def test_duplicate_headword_column_is_refused(write_file):
    with pytest.raises(RetrofitError, match="line 1: 'word2' is a second word column"):
        Lexicon.load(write_file("a.csv", "word1,word2,synonym\nbig,large,yes\n"))


@pytest.mark.parametrize("format_name", [None, "csv"])
@given(edits=byte_edits)
def test_fuzz_spreadsheet(format_name, tmp_path, edits):
    content = (
        "word,synonyms,antonyms,frequency,layer,targets\n"
        'big,"large, huge (0.5)",NA,"1,5",1,"{""large"": ""a""}"\n'
        "hot,['warm'],NA,2,0,\n"
    )
    load = partial(Lexicon.load, format=format_name)
    assert_loads_or_raises_retrofit_error(load, tmp_path / "a.txt", content.encode(), edits)


@pytest.mark.parametrize("row", ["Total,,12", "TOTAL:,1,12", "Grand Total,1,", 'Sum,,"1,200.00"'])
def test_total_row_is_skipped_and_counted(row, write_file):
    lexicon = Lexicon.load(write_file("a.csv", f"word,synonyms,frequency\nbig,large,12\n{row}\n"))
    assert lexicon.to_dict() == {"big": [{"frequency": 12, "synonyms": ["large"]}]}
    assert lexicon.notes == {"rows of column totals": 1}


@pytest.mark.parametrize("row", ["Total,entire,12", "total,,12", "Total,,"])
def test_total_can_be_a_headword(row, write_file):
    lexicon = Lexicon.load(write_file("a.csv", f"word,synonyms,frequency\nbig,large,12\n{row}\n"))
    assert set(map(str.lower, lexicon)) == {"big", "total"}
