import pytest

from retrofit import Lexicon, RetrofitError
from retrofit.lexicon.readers.cells import normalize_frequency, parse_terms


@pytest.mark.parametrize(
    ("cell", "expected_terms"),
    [
        ("1,2-dichloroethane|EDC", ["1,2-dichloroethane", "EDC"]),
        ("1,2-dichloroethane; EDC", ["1,2-dichloroethane", "EDC"]),
        ("N,N-dimethylformamide, DMF", ["N,N-dimethylformamide", "DMF"]),
        ("10,000, myriad", ["10,000", "myriad"]),
        ("Paris, Texas|Paris TX", ["Paris, Texas", "Paris TX"]),
        ("bank (river, lake), shore", ["bank (river, lake)", "shore"]),
        ("医生，大夫、医师", ["医生", "大夫", "医师"]),
        ("医生；大夫", ["医生", "大夫"]),
        ("large,\nhuge", ["large", "huge"]),
    ],
)
def test_term_delimiters(cell, expected_terms):
    assert parse_terms(cell, "line 2") == dict.fromkeys(expected_terms, "1")


def test_weight_with_a_decimal_comma():
    assert parse_terms("large (0,5); huge", "line 2") == {"large": "0.5", "huge": "1"}


def test_mixed_commas_and_semicolons_are_refused():
    with pytest.raises(RetrofitError, match="line 2: 'Paris, Texas; Paris TX' has both"):
        parse_terms("Paris, Texas; Paris TX", "line 2")


@pytest.mark.parametrize(
    ("cell", "expected"),
    [("35", 35), ("0,125", 0.125), ("1.200.000", 1_200_000), ("1 200", 1200), ("1,200.5", 1200.5)],
)
def test_frequency_notations(cell, expected):
    assert float(normalize_frequency(cell, "line 2")) == expected


@pytest.mark.parametrize("cell", ["1.200", "1,200"])
def test_ambiguous_frequency_is_refused(cell, write_file):
    with pytest.raises(RetrofitError, match=f"a.csv, line 2: the frequency '{cell}'"):
        Lexicon.load(write_file("a.csv", f"word;synonyms;frequency\nlight;bright;{cell}\n"))
