import numpy as np
import pytest

import retrofit
from retrofit import RetrofitError
from retrofit.linguistics.english import FUNCTION_WORDS

RIVER_CONTEXT = "we fished from the bank of the river"
MONEY_CONTEXT = "the bank gave a loan of cash"


def get_best_key(model, *arguments, **options):
    return model.disambiguate(*arguments, **options)[0][0].key


@pytest.mark.parametrize("method", ["contrast", "ns-sv", "senseasim", "gensense"])
def test_context_selects_the_sense(method, table, entries):
    model = retrofit.fit(table, entries, method=method)
    assert get_best_key(model, "bank", RIVER_CONTEXT) == "bank#0"
    assert get_best_key(model, "bank", MONEY_CONTEXT.split()) == "bank#1"
    assert get_best_key(model, "Bank", MONEY_CONTEXT.upper()) == "bank#1"
    assert get_best_key(model, "banks", "banks give a loan of cash") == "bank#1"
    probabilities = [probability for _, probability in model.disambiguate("bank", RIVER_CONTEXT)]
    assert probabilities == sorted(probabilities, reverse=True)
    assert sum(probabilities) == pytest.approx(1)


@pytest.mark.parametrize("context", ["", [], None, "zzz qqq", "the bank of the ."])
def test_uninformative_context_returns_the_priors(context, model):
    assert {s.key: p for s, p in model.disambiguate("bank", context)} == pytest.approx(
        {s.key: s.prior for s in model.senses("bank")}
    )


def test_pos_and_position_arguments_select_the_sense(model):
    ranking = model.disambiguate("bank", RIVER_CONTEXT, "VERB")
    assert [sense.key for sense, _ in ranking] == ["bank#2"]
    tokens = ["river", "bank", "water", *["the"] * 30, "loan", "bank", "cash"]
    assert get_best_key(model, "bank", tokens) == "bank#0"
    assert get_best_key(model, "bank", tokens, position=34) == "bank#1"


def test_definition_contributes_to_the_sense_topic(table):
    senses = [{"synonyms": ["car"], "definition": text} for text in ("by the river", "has cash")]
    assert get_best_key(retrofit.fit(table, {"bank": senses}), "bank", "a loan") == "bank#1"


def test_phrase_without_a_vector_expands_to_its_words(table):
    model = retrofit.fit(
        table, {"bank": [["river bank"], ["cash loan office"]], "hot": ["warm"]}, add_unknown=False
    )
    assert get_best_key(model, "bank", "interest") == "bank#1"
    assert model.similarity("bank#1", "lender") > model.similarity("bank#0", "lender") + 0.2


def test_english_inflections_and_verb_cues_with_wordnet():
    words = ["see", "saw", "watch", "plant", "flora", "set", *sorted(FUNCTION_WORDS)]
    model = retrofit.fit(dict(zip(words, np.eye(len(words)), strict=True)))
    assert get_best_key(model, "saw", "we saw it").startswith("see#")
    assert {sense.pos for sense, _ in model.disambiguate("planted", "")} == {"v"}
    assert [model.sense(tags[1]).pos for tags in model.tag(["we plant", "the plant"])] == ["v", "n"]


def test_tag_matches_disambiguate(model):
    random = np.random.default_rng(0)
    words = [*model.index_to_key[:40], "bank", "bank", "banks", "zzz"]
    sentences = [random.choice(words, size).tolist() for size in random.integers(0, 70, 150)]
    for tokens, tags in zip(sentences, model.tag(sentences), strict=True):
        for position, (token, tag) in enumerate(zip(tokens, tags, strict=True)):
            if token.startswith("bank"):
                assert tag == get_best_key(model, token, tokens, position=position)
    assert model.tag(["the hot zzz", ""]) == [[None, "hot#0", None], []]
    assert model.tag([]) == []


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: model.disambiguate("absent", RIVER_CONTEXT), "no such word"),
        (lambda model: model.disambiguate("bank", RIVER_CONTEXT, "nuon"), "part of speech"),
        (lambda model: model.disambiguate("bank", RIVER_CONTEXT, position=99), "8 tokens"),
        (lambda model: model.disambiguate("bank", [1, 2]), "context"),
        (lambda model: model.tag(RIVER_CONTEXT), "list of sentences"),
        (lambda model: model.tag([["bank", 1]]), "context"),
    ],
)
def test_invalid_argument_raises(call, message, model):
    with pytest.raises(RetrofitError, match=message):
        call(model)


def test_neighbouring_sentences_select_the_sense(model):
    assert get_best_key(model, "bank", "the bank") == "bank#0"
    assert get_best_key(model, "bank", "the bank", before="a loan of cash") == "bank#1"
    assert get_best_key(model, "bank", "the bank", after=["", ["loan", "cash"]]) == "bank#1"
    sentences = ["a loan of cash", "", "the bank"]
    assert model.tag(sentences)[2][1] == "bank#0"
    assert model.tag(sentences, document=True)[2][1] == "bank#1"


def test_empty_neighbouring_sentences_change_nothing(model):
    expected = model.disambiguate("bank", RIVER_CONTEXT)
    assert model.disambiguate("bank", RIVER_CONTEXT, before=["", "zzz"]) == expected


def test_tag_uses_lemmas_and_parts_of_speech(model):
    tokens = ["bank", "bank", "bank", "bnk"]
    tags = model.tag([tokens], lemmas=[[None, "", None, "bank"]], pos=[["VBZ", "DET", None, "n"]])
    assert tags == [["bank#2", None, "bank#0", "bank#0"]]


def test_tag_returns_the_probability_of_disambiguate(model):
    ((_, (key, probability), _),) = model.tag(["the bank river"], probabilities=True)
    sense, expected = model.disambiguate("bank", "the bank river")[0]
    assert (key, probability) == (sense.key, pytest.approx(expected))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"lemmas": []}, "lemmas has 0 lists for 1 sentences"),
        ({"pos": [["n"]]}, r"pos\[0\] has 1 values for 2 tokens"),
        ({"pos": [["n", "nuon"]]}, "nuon"),
        ({"lemmas": [["the", 1]]}, "lemmas must hold strings"),
    ],
)
def test_invalid_annotations_raise(options, message, model):
    with pytest.raises(RetrofitError, match=message):
        model.tag(["the bank"], **options)


def test_method_without_sense_vectors_disambiguates(table, entries):
    model = retrofit.fit(table, entries, method="faruqui")
    assert get_best_key(model, "bank", MONEY_CONTEXT) == "bank#1"
    assert model.sense("bank#1").synonyms == ["lender", "treasury"]


def test_users_phrase_is_tagged(table, entries):
    model = retrofit.fit(table, entries | {"cash loan": ["interest"]})
    assert model.tag(["the cash loan"]) == [[None, "cash loan#0", "cash loan#0"]]
    assert model.tag(["cash", "loan"]) == [[None], [None]]


@pytest.fixture(scope="module")
def english_table():
    """Two topics, each with words that WordNet's glosses of one sense of "bank" use."""
    rng = np.random.default_rng(0)
    topics = ["river water slope land canoe stream", "money loan deposit financial lending check"]
    vectors = {
        word: rng.standard_normal(64) for word in ["bank", "give", "up", "on", "the", "table"]
    }
    for words in map(str.split, topics):
        centre = rng.standard_normal(64)
        vectors |= {word: centre + 0.5 * rng.standard_normal(64) for word in words}
    return vectors | {"kubernetes": rng.standard_normal(64), "pod": rng.standard_normal(64)}


def test_bundled_glosses_select_the_sense(english_table):
    model = retrofit.fit(english_table)
    assert model.disambiguate("bank", "canoe on the bank")[0][0].id == "bank.n.01"
    assert model.disambiguate("bank", "a bank loan")[0][0].wordnet_key == "bank%1:14:00::"


def test_phrases_without_a_row_are_found(english_table):
    model = retrofit.fit(english_table)
    (tags,) = model.tag(["she gave up two credit cards on the table"])
    assert tags[1] == tags[2] and tags[1].startswith("give up#")  # noqa: PT018
    assert tags[4:8] == ["credit card#0", "credit card#0", None, None]
    assert model.sense("credit card#0").id == "credit_card.n.01"
    assert model.tag(["give up"], phrases=False)[0][0].startswith("give#")
    assert get_best_key(model, "mother-in-law", "her mother-in-law") == "mother-in-law#0"
    ranking = model.disambiguate("give_up", "she gave up", "VERB")
    assert {sense.key.partition("#")[0] for sense, _ in ranking} == {"give up"}


def test_users_sense_can_win_over_wordnet(english_table):
    lexicon = retrofit.Lexicon.load("english") | {"bank": {"synonyms": ["kubernetes", "pod"]}}
    model = retrofit.fit(english_table, lexicon)
    assert model.disambiguate("bank", "a kubernetes bank")[0][0].synonyms == ["kubernetes", "pod"]
    assert model.disambiguate("bank", "a bank loan")[0][0].wordnet_key == "bank%1:14:00::"
