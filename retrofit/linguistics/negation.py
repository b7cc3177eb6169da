"""Negation words and opposite verb particles, by language."""

import re
from collections.abc import Mapping
from statistics import median
from typing import Any, NamedTuple

from retrofit.linguistics.antonym_affixes import AffixRule, get_builtin_rules


class Language(NamedTuple):
    markers: list[str]  # Frequent words that identify the language.
    negations: frozenset[str]
    particles: dict[str, str]  # A positive particle or preposition: its opposite.
    has_negative_concord: bool  # Several negations in a clause negate it once, as in "no veo nada".

    @property
    def affix_rules(self) -> list[AffixRule]:
        return get_builtin_rules(dict.fromkeys(self.markers, 0))


def _create_language(markers: str, negations: str, particles: str, concord: bool) -> Language:
    pairs = dict(pair.split("/") for pair in particles.split())
    return Language(markers.split(), frozenset(negations.split()), pairs, concord)


ENGLISH = _create_language(
    "the and not",
    "not no never none nothing nobody nowhere neither without hardly scarcely unable",
    "on/off up/down in/out over/under above/below before/after",
    concord=False,
)
_LANGUAGES = [
    ENGLISH,
    _create_language(
        "und nicht ist",
        "nicht nichts nie niemals niemand weder ohne kein keine keinen keinem keiner keines",
        "ein/aus an/aus auf/zu",
        concord=False,
    ),
    _create_language(
        "het niet een", "niet geen nooit niets niemand nergens zonder", "aan/uit", concord=False
    ),
    _create_language(
        "och inte att", "inte ej aldrig ingen inget inga ingenting utan", "på/av", concord=False
    ),
    _create_language("les pas une", "ne pas jamais rien aucun aucune ni sans", "", concord=True),
    _create_language(
        "los por una", "no nunca jamás nada nadie ningún ninguna tampoco ni sin", "", concord=True
    ),
    _create_language(
        "não uma com", "não nunca jamais nada ninguém nenhum nenhuma nem sem", "", concord=True
    ),
    _create_language(
        "che non della", "non mai niente nulla nessuno nessun nessuna senza", "", concord=True
    ),
    _create_language("się nie jest", "nie nigdy nic nikt żaden żadna bez", "", concord=True),
    _create_language("že jsem není", "ne není nikdy nic nikdo žádný bez", "", concord=True),
    _create_language("что не это", "не нет ни никогда ничего никто нельзя без", "", concord=True),
]

# Their mean offset stands for "on" and "off" as verb particles, whose own vectors are too vague.
ENGLISH_SWITCH_PAIRS = [
    ("on", "off"),
    ("up", "down"),
    ("start", "stop"),
    ("enable", "disable"),
    ("activate", "deactivate"),
]

_IRREGULAR_CONTRACTIONS = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
_AUXILIARY = "(?:is|are|was|were|do|does|did|has|have|had|can|could|will|would|should|must|need)"
_CONTRACTION = re.compile(rf"\b(?:({_AUXILIARY}|ca|wo|sha|ai)n['`´‘]?t|(can)not)\b", re.IGNORECASE)
_QUESTION_TAG = re.compile(
    rf", ?{_AUXILIARY}(?: not)? (?:i|you|he|she|it|we|they|there)(?: not)? ?(?=[?.!]|$)",
    re.IGNORECASE,
)
_IMPLICIT_NOT = re.compile(r"\bfail(?:s|ed|ing)? to\b", re.IGNORECASE)
_ADDITIVE_NOT = re.compile(r"\bnot only\b", re.IGNORECASE)


def normalize_english_negations(text: str) -> str:
    """Rewrite "can't", "dont" and "fails to" with "not". Remove question tags and "not only"."""
    text = _CONTRACTION.sub(_expand_contraction, _IMPLICIT_NOT.sub("not", text))
    return _QUESTION_TAG.sub("", _ADDITIVE_NOT.sub("", text))


def detect_language(key_to_row: Mapping[Any, int], lexicon_words: Mapping[str, int]) -> Language:
    """Return the language whose words the lexicon and the table cover best; by default English.

    Large tables hold the frequent words of many languages, so row order breaks a tie.
    """

    def score_language(language: Language) -> tuple[float, float]:
        words = [*language.markers, *language.negations]
        match_count = sum((word in key_to_row) + (word in lexicon_words) for word in words)
        row = median(key_to_row.get(word, len(key_to_row)) for word in language.markers)
        return match_count / len(words), -row

    return max(_LANGUAGES, key=score_language)


def _expand_contraction(match: re.Match[str]) -> str:
    verb = match[1] or match[2]
    return f"{_IRREGULAR_CONTRACTIONS.get(verb.lower(), verb)} not"
