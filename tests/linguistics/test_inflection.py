import pytest

from retrofit.lexicon.bundled import load_wordnet
from retrofit.linguistics.inflection import Inflector

UNATTESTED_FORMS = {"intelligenter", "furnitures", "womans", "goed", "taked", "beginned", "comed"}


class Vocabulary:
    def __contains__(self, word):
        return word not in UNATTESTED_FORMS


@pytest.mark.parametrize(
    ("word", "lemma", "text", "pos", "expected"),
    [
        ("climb", "rise", "rising", "v", "climbing"),
        ("increase", "rise", "rises", "v", "increases"),
        ("stop", "halt", "halted", "v", "stopped"),
        ("try", "attempt", "attempted", "v", "tried"),
        ("buy", "purchase", "purchased", "v", "bought"),
        ("take", "grab", "she grabbed", "v", "took"),
        ("take", "grab", "she has grabbed", "v", "taken"),
        ("begin", "start", "it started", "v", "began"),
        ("begin", "start", "it has started", "v", "begun"),
        ("come", "arrive", "it has arrived", "v", "come"),
        ("put", "place", "placed", "v", "put"),
        ("give up", "quit", "quitting", "v", "giving up"),
        ("child", "kid", "kids", "n", "children"),
        ("knife", "blade", "blades", "n", "knives"),
        ("woman", "lady", "ladies", "n", "women"),
        ("run", "trial", "trials", "n", "runs"),
        ("motor car", "auto", "autos", "n", "motor cars"),
        ("furniture", "table", "tables", "n", "furniture"),
        ("big", "large", "largest", "a", "biggest"),
        ("good", "fine", "finer", "a", "better"),
        ("intelligent", "bright", "brighter", "a", "more intelligent"),
        ("smart", "bright", "Bright", "a", "Smart"),
    ],
)
def test_english_inflection(word, lemma, text, pos, expected):
    *previous_tokens, form = text.split()
    inflector = Inflector(load_wordnet().forms, Vocabulary(), is_english=True)
    assert inflector.inflect_like(word, lemma, form, pos, previous_tokens) == expected


def test_other_languages_copy_the_suffix_if_the_result_is_attested():
    inflector = Inflector({}, {"económicas"}, is_english=False)
    assert inflector.inflect_like("económico", "barato", "baratas", "a") == "económicas"
    assert inflector.inflect_like("módico", "barato", "baratas", "a") == "módico"
