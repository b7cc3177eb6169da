"""Affix rules that turn a word into its opposite: built-in ones by language, and learned ones."""

from collections import Counter
from collections.abc import Iterable, Mapping
from statistics import median
from typing import Any, NamedTuple

from retrofit.linguistics.stems import count_common_prefix

MIN_STEM_LENGTH = 3
_MIN_EXAMPLE_COUNT = 5


class AffixRule(NamedTuple):
    """Replacing the affix `base` with `opposite` gives an antonym. `base` may be empty."""

    base: str
    opposite: str
    is_prefix: bool

    def get_base_word(self, word: str) -> str:
        """Undo the rule on a `word` that has the affix `opposite`."""
        if self.is_prefix:
            return self.base + word.removeprefix(self.opposite)
        return word.removesuffix(self.opposite) + self.base


# Three frequent words that identify a language: its rules. "a-/b-" replaces a prefix, "-a/-b" a
# suffix, and "b-" adds a prefix. These are hypotheses: a pair is used only if the table agrees.
_RULES_BY_LANGUAGE = {
    "the and not": "un- de- dis- in- im- il- ir- non- mis- en-/de- in-/de- in-/out- in-/ex- "
    "im-/ex- up-/down- on-/off- over-/under- pre-/post- max-/min- upper-/lower- micro-/macro- "
    "hyper-/hypo- -in/-out -on/-off -up/-down -ful/-less",
    "und nicht ist": "un- de- des- in- ent- miss- nicht- ein-/aus- an-/ab- auf-/ab- zu-/ab- "
    "ver-/ent- be-/ent- über-/unter- hoch-/herunter- im-/ex- -voll/-los -reich/-arm",
    "het niet een": "on- ont- de- in- mis- in-/uit- aan-/af- op-/af- over-/onder- -vol/-loos",
    "och inte att": "o- av- miss- in-/ut- upp-/ned- över-/under- -full/-lös",
    "les pas une": "in- im- il- ir- dé- dés- dis- mal- mé- non- en-/dé- im-/ex- sur-/sous-",
    "los por una": "in- im- i- ir- des- dis- en-/des- im-/ex- sobre-/sub-",
    "não uma com": "in- im- i- ir- des- dis- en-/des- im-/ex- sobre-/sub-",
    "che non della": "in- im- il- ir- dis- s- de- im-/es- sopra-/sotto-",
    "się nie jest": "nie- bez- de- dez- za-/od- w-/wy-",
    "že jsem není": "ne- bez- de- za-/od-",
    "что не это": "не- без- бес- де- за-/от- в-/вы-",
}


def get_builtin_rules(key_to_row: Mapping[Any, int]) -> list[AffixRule]:
    """Return the rules of the language whose identifying words come first in the table."""
    missing_row = len(key_to_row)
    row, rules = min(
        (median(key_to_row.get(word, missing_row) for word in words.split()), rules)
        for words, rules in _RULES_BY_LANGUAGE.items()
    )
    return list(map(_parse_rule, rules.split())) if row < missing_row else []


def learn_rules(antonym_pairs: Iterable[tuple[str, str]]) -> list[AffixRule]:
    """Return the rules that several of `antonym_pairs` follow."""
    counts: Counter[AffixRule] = Counter()
    for pair in antonym_pairs:
        base, opposite = sorted(pair, key=lambda word: (len(word), word))
        prefix_length = count_common_prefix(base, opposite)
        suffix_length = count_common_prefix(base[::-1], opposite[::-1])
        if suffix_length >= max(prefix_length, MIN_STEM_LENGTH):
            counts[AffixRule(base[:-suffix_length], opposite[:-suffix_length], True)] += 1
        elif prefix_length >= MIN_STEM_LENGTH:
            counts[AffixRule(base[prefix_length:], opposite[prefix_length:], False)] += 1
    return [
        rule
        for rule, count in counts.items()
        if count >= _MIN_EXAMPLE_COUNT and rule.opposite.isalpha()
    ]


def _parse_rule(text: str) -> AffixRule:
    base, _, opposite = text.rpartition("/")
    return AffixRule(base.strip("-"), opposite.strip("-"), text.endswith("-"))
