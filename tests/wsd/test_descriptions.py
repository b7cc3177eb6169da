import pickle

import numpy as np
import pytest

import retrofit
from retrofit.cli import main
from retrofit.lexicon.bundled import load_english
from retrofit.wsd import descriptions


def fit_words(words, lexicon):
    vectors = np.random.default_rng(0).normal(size=(len(words), 8))
    return retrofit.fit(dict(zip(words, vectors, strict=True)), lexicon)


@pytest.fixture(scope="module")
def english_model():
    return fit_words(["mouse", "rodent", "bank", "slope", "paris", "city", "ice"], "english")


def test_wordnet_senses_have_gloss_keywords(english_model):
    sense = english_model.sense("mouse", "mouse.n.03")
    assert sense.description == "person, individual, someone; timid, quiet"


def test_frequent_words_have_distinct_descriptions():
    lexicon = load_english()
    for head in np.argsort(-np.diff(lexicon.sense_indptr))[:100].tolist():
        texts = list(descriptions.build_descriptions(lexicon, [head]).values())
        assert len(set(texts)) == len(texts)
        assert all(" " in text for text in texts)


def test_queries_return_the_same_description(english_model):
    expected = {sense.key: sense.description for sense in english_model.senses("bank")}
    ranking = english_model.disambiguate("bank", "the bank of the city")
    assert {sense.key: sense.description for sense, _ in ranking} == expected


def test_phrase_without_a_row_has_a_description(english_model):
    sense, _ = english_model.disambiguate("ice cream", "we ate ice cream")[0]
    assert "dessert" in sense.description


def test_glosses_load_on_first_use(english_model):
    descriptions._load_glosses.cache_clear()
    sense = english_model.senses("bank")[0]
    assert descriptions._load_glosses.cache_info().currsize == 0
    assert "land" in sense.description


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        (
            [{"synonyms": ["a"], "definition": "a\n slope"}, {"synonyms": ["a"]}],
            ["a slope", "same as a"],
        ),
        (
            [{"synonyms": ["a"], "definition": "land"}, {"synonyms": ["b"], "definition": "land"}],
            ["land (a)", "land (b)"],
        ),
        (
            [{"synonyms": list("abcd")}, {"synonyms": list("bace")}],
            ["a, b, c (d)", "b, a, c (e)"],
        ),
        (
            [{"synonyms": ["a"], "pos": "n"}, {"synonyms": ["a"], "pos": "v"}],
            ["same as a (sense 0 of bank)", "same as a (sense 1 of bank)"],
        ),
        (
            [{"broader": ["a"]}, {"antonyms": ["b"]}, {"id": "empty"}],
            ["kind of a", "not b", "sense 2 of bank"],
        ),
    ],
)
def test_user_lexicon_descriptions(entries, expected):
    model = fit_words(["bank", *"abcde"], {"bank": entries})
    assert [sense.description for sense in model.senses("bank")] == expected


def test_pickle_stores_the_text_without_the_lexicon(english_model):
    sense = english_model.senses("bank")[0]
    data = pickle.dumps(sense)
    assert len(data) < 2000
    assert pickle.loads(data).description == sense.description


def test_pickle_without_a_description_uses_the_label(english_model):
    sense = pickle.loads(pickle.dumps(english_model.senses("bank")[0]))
    del vars(sense)["description"]
    assert sense.description == "slope, incline, side"


@pytest.mark.parametrize("command", ["senses", "disambiguate"])
def test_commands_print_the_description(command, english_model, tmp_path, capsys):
    english_model.export(path := str(tmp_path / "model.safetensors"))
    context = ["a quiet mouse"] if command == "disambiguate" else []
    main([command, path, "mouse", *context])
    assert "person, individual, someone; timid, quiet" in capsys.readouterr().out
