import pytest

from retrofit import RetrofitError
from retrofit.linguistics.tokenization import WordOccurrence, tokenize


def test_tokenize_splits_clitics_and_keeps_abbreviations():
    assert tokenize("the U.S. paid $3.50.") == ["the", "U.S.", "paid", "$", "3.50", "."]
    assert tokenize("Don’t well-known bank's (cafe\u0301) हिंदी") == [
        "Do",
        "n't",
        "well-known",
        "bank",
        "'s",
        "(",
        "café",
        ")",
        "हिंदी",
    ]


@pytest.mark.parametrize("text", ["of\xadfice", "o\ufb03ce", "\ufeffoffice\u200e", "ｏｆｆｉｃｅ"])
def test_typographic_variants_do_not_hide_a_word(text):
    assert tokenize(f"the\u200b{text}") == ["the", "office"]


def test_typographic_variants_in_a_token_list(model):
    assert model.tag([["cheap", "af\xadfordable", "a\ufb00ordable"]])[0][1:] == ["affordable#0"] * 2


@pytest.mark.parametrize(
    ("tag", "expected"),
    [
        ("NOUN", "n"),
        ("VBZ", "v"),
        ("AUX", "v"),
        ("MD", "v"),
        ("ADP", None),
        ("PRP$", None),
        (".", None),
    ],
)
def test_every_tag_is_accepted(tag, expected):
    assert WordOccurrence.from_arguments("can", "we can", tag).pos == expected


def test_unknown_tag_is_rejected():
    with pytest.raises(RetrofitError, match="pos='nuon'"):
        WordOccurrence.from_arguments("can", "we can", "nuon")
