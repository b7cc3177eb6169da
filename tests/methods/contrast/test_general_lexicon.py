"""The steps that need a lexicon of thousands of words, and the counterpart rule."""

import numpy as np
import pytest
import synthetic_data

import retrofit
from retrofit import Lexicon
from retrofit.linguistics.antonym_affixes import AffixRule, get_builtin_rules, learn_rules
from retrofit.numeric.row_operations import normalize_rows


@pytest.fixture
def sample_direction():
    rng = np.random.default_rng(5)
    return lambda: normalize_rows(rng.standard_normal(synthetic_data.DIMENSION))


@pytest.fixture(scope="module")
def dataset():
    return synthetic_data.build_dataset(extra_topic_count=900)


@pytest.mark.parametrize(("prefix", "markers"), [("un", "and not"), ("ent", "und nicht ist")])
def test_prefixed_opposites_separate_if_the_table_agrees(
    prefix, markers, dataset, sample_direction
):
    vectors, entries = dataset
    vectors = {word: sample_direction() for word in markers.split()} | vectors
    negation, stems = sample_direction(), [f"stem{letter}" for letter in "abcdefghij"]
    for stem in stems:
        vectors[stem] = sample_direction()
        vectors[prefix + stem] = vectors[stem] + 0.6 * negation + 0.3 * sample_direction()
    vectors[prefix + "stema"] = vectors["stema"] + 0.6 * sample_direction()  # Like "invaluable".
    entries = entries | {"stemb": [prefix + "stemb"]}  # Like "inflammable".
    model = retrofit.fit(vectors, entries)
    cosines = [model.similarity(stem, prefix + stem) for stem in stems]
    assert min(cosines[:2]) > 0.5
    assert max(cosines[2:]) < 0.3
    model = retrofit.fit(vectors, entries, relations=["synonym"])
    assert model.similarity("stemc", prefix + "stemc") > 0.5


def test_rules_are_learned_from_frequent_patterns():
    pairs = [(f"stem{n}", f"malstem{n}") for n in "abcde"] + [("hot", "cold"), ("legal", "illegal")]
    pairs += [(f"stem{n}less", f"stem{n}ful") for n in "abcde"]
    assert learn_rules(pairs) == [AffixRule("", "mal", True), AffixRule("ful", "less", False)]


def test_unknown_language_has_no_builtin_rules():
    assert get_builtin_rules({"ja": 0, "ei": 1, "on": 2}) == []


def test_meaning_that_the_lexicon_lacks_survives(dataset, sample_direction):
    vectors, entries = dataset
    modern_words = ["folder", "directory", *(f"file{letter}" for letter in "abcdefgh")]
    topic = normalize_rows(vectors["car"])
    vectors = vectors | {word: topic + 0.4 * sample_direction() for word in modern_words}
    model = retrofit.fit(vectors, entries | {"folder": ["shore"], "directory": ["car"]})
    assert model.similarity("folder", "directory") > model.similarity("folder", "shore") + 0.3


def test_unlisted_word_moves_with_its_neighbours(dataset, sample_direction):
    vectors, entries = dataset
    vectors = vectors | {"toasty": normalize_rows(vectors["warm"]) + 0.3 * sample_direction()}
    model = retrofit.fit(vectors, entries)
    mapped = normalize_rows(model.transform(vectors["toasty"]))
    assert model.similarity("toasty", "cold") < mapped @ normalize_rows(model["cold"]) - 0.1


def test_counterparts_keep_their_offset(sample_direction):
    pairs = [("man", "woman"), ("boy", "girl"), ("king", "queen"), ("uncle", "aunt")]
    gender, vectors = sample_direction(), {}
    for first, second in [*pairs, ("husband", "wife"), ("winner", "loser")]:
        role = sample_direction()
        offset = 0.35 * (gender if (first, second) in pairs else sample_direction())
        vectors |= {first: role + offset, second: role - offset}
    model = retrofit.fit(vectors)
    assert model.most_similar(["king", "woman"], ["man"])[0][0] == "queen"
    assert min(model.similarity("king", "queen"), model.similarity("husband", "wife")) > 0.5
    assert model.similarity("winner", "loser") < 0.3
    model = retrofit.fit(vectors, Lexicon.load("english") | {"king": {"antonyms": ["queen"]}})
    assert model.similarity("king", "queen") < 0.3


def test_table_without_unlisted_words(dataset):
    vectors, entries = dataset
    model = retrofit.fit({word: vectors[word] for word in entries}, entries)
    assert model.similarity("hot", "cold") < 0.3 < model.similarity("hot", "warm")
