from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from relation_samples import fit_sample

import retrofit
from retrofit import RetrofitError, SentenceComparison


@pytest.fixture(scope="module")
def sample_model():
    return fit_sample()


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("the water is hot", "The water is COLD.", [("hot", "COLD")]),
        ("the water is hot", "the water isn’t hot", [("", "not")]),
        ("the water is never hot", "the water is warm", [("never", "")]),
        ("the water is not hot", "the water is cold", []),
        ("it is not not hot", "it is hot", []),
        ("it is not hot", "it is never hot", []),
        ("No, it is hot, isn't it?", "it is hot", []),
        ("hot and cold water", "cold and hot water", []),
        ("hot cheap car", "cold costly car", [("hot", "cold"), ("cheap", "costly")]),
        ("turn on 2FA", "turn 2FA off", [("turn on", "turn off")]),
        ("turn 2FA on", "turn on 2FA", []),
        ("turn off 2FA", "enable 2FA", [("turn off", "enable")]),
        ("turn off 2FA", "disable 2FA", []),
        ("turn on 2FA", "deactivate 2FA", [("turn on", "deactivate")]),
        ("sign up now", "sign out now", [("sign up", "sign out")]),
        ("pay before delivery", "pay after delivery", [("before", "after")]),
        ("sync 2FA", "unsync 2FA", [("sync", "unsync")]),
        ("a non-refundable loan", "a refundable loan", [("non-refundable", "refundable")]),
        ("a low cost car", "not a cheap car", [("", "not")]),
        ("the loan is not cheap", "we fished in the river", []),
    ],
)
def test_conflicts(sample_model, a, b, expected):
    result, reverse = sample_model.compare_sentences(a, b), sample_model.compare_sentences(b, a)
    assert sorted(result.conflicts) == sorted(expected)
    assert result.contradicts is reverse.contradicts is bool(expected)
    assert result.similarity == pytest.approx(reverse.similarity)


def test_paraphrase_scores_above_contradiction_and_unrelated_sentence(sample_model):
    paraphrase, *others = (
        sample_model.compare_sentences("a cheap car", text).similarity
        for text in ("an affordable automobile", "a costly car", "not a cheap car", "a river")
    )
    assert paraphrase > max(others)


def test_word_without_vector_matches_only_itself(sample_model):
    assert sample_model.compare_sentences("2FA", "2fa") == SentenceComparison(1.0, False, [])
    assert sample_model.compare_sentences("2FA", "SSO") == SentenceComparison(0.0, False, [])


@pytest.mark.parametrize(
    ("words", "a", "b", "expected"),
    [
        ("und nicht ist", "es ist alt", "es ist nicht alt", True),
        ("und nicht ist", "es ist neu", "es ist nicht alt", False),
        ("und nicht ist", "schalte das Licht ein", "schalte das Licht aus", True),
        ("und nicht ist", "es ist ein Buch", "es ist aus dem Buch", False),
        ("les pas une", "il est alt", "il n'est pas alt", True),
        ("los por una", "veo algo alt", "no veo nunca algo alt", True),
    ],
)
def test_other_languages(words, a, b, expected):
    keys = [*words.split(), "alt", "neu"]
    vectors = dict(zip(keys, np.random.default_rng(0).standard_normal((5, 16)), strict=True))
    model = retrofit.fit(vectors, {"alt": [{"antonyms": ["neu"]}]})
    assert model.compare_sentences(a, b).contradicts is expected


def test_german_noun_keeps_its_capital():
    keys = ["und", "nicht", "ist", "wagen", "Wagen", "Auto"]
    vectors = dict(zip(keys, np.random.default_rng(0).standard_normal((6, 64)), strict=True))
    model = retrofit.fit(vectors | {"Wagen": vectors["Auto"]}, {"und": [{"synonyms": ["ist"]}]})
    assert model.compare_sentences("Auto", "Wagen").similarity > 0.9


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "no words"), (" ?! ", "no words"), (None, "a string"), ("a " * 1001, "limit is 1,000")],
)
def test_invalid_sentence_is_rejected(sample_model, text, message):
    with pytest.raises(RetrofitError, match=f"^b.*{message}"):
        sample_model.compare_sentences("hot", text)


TOKENS = st.sampled_from(["turn", "on", "off", "not", "hot", "cold", "low", "cost", ",", "_", "-"])
SENTENCES = st.lists(TOKENS | st.text(max_size=4), max_size=8).map(" ".join)


@given(SENTENCES, SENTENCES)
def test_fuzz_compare_sentences(sample_model, a, b):
    with suppress(RetrofitError):
        result = sample_model.compare_sentences(a, b)
        assert 0 <= result.similarity <= 1
        assert result.contradicts is bool(result.conflicts)
