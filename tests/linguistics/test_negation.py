import pytest

from retrofit.linguistics.negation import ENGLISH, detect_language, normalize_english_negations


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I can't, cannot and won't", "I can not, can not and will not"),
        ("DONT go", "DO not go"),
        ("it fails to start", "it not start"),
        ("It works, doesn't it?", "It works?"),
        ("I want the cantaloupe", "I want the cantaloupe"),
        ("not only red", " red"),
    ],
)
def test_english_negations_are_normalized(text, expected):
    assert normalize_english_negations(text) == expected


def test_lexicon_identifies_language_of_multilingual_table():
    words = ["the", "and", *ENGLISH.negations, "und", "ist", "nicht", "nie", "ohne", "kein"]
    key_to_row = {word: row for row, word in enumerate(words)}
    lexicon_words = dict.fromkeys(["und", "nicht", "nichts", "nie", "niemals", "niemand"], 0)
    lexicon_words |= dict.fromkeys(["weder", "ohne", "kein", "keine", "keiner"], 0)
    assert detect_language(key_to_row, {}) is ENGLISH
    assert "nicht" in detect_language(key_to_row, lexicon_words).negations


def test_unidentified_language_defaults_to_english():
    assert detect_language({"x": 0}, {"x": 0}) is ENGLISH
