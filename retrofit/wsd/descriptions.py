"""A line of text for each sense of a word, which differs from that of its other senses."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from retrofit.lexicon import bundled
from retrofit.lexicon.base import BaseLexicon
from retrofit.lexicon.schema import Relation
from retrofit.linguistics.english import FUNCTION_WORDS
from retrofit.linguistics.stems import has_same_stem
from retrofit.model.fit_result import FitResult
from retrofit.model.sense import LABEL_TERM_COUNT, Sense, list_label_terms
from retrofit.wsd.corpus_statistics import get_synset_indices, load_fields

_KEYWORD_COUNT = 4
_STOP_WORDS = frozenset(FUNCTION_WORDS).union(
    ("especially", "usually", "typically", "often", "sometimes", "something", "someone", "etc"),
    ("somebody", "used", "relating", "pertaining", "characterized", "various", "several", "e.g."),
)
# A lone term such as "act" says little without its relation.
_RELATION_PREFIXES = {
    Relation.SYNONYM: "same as ",
    Relation.SIMILAR: "similar to ",
    Relation.BROADER: "kind of ",
    Relation.NARROWER: "such as ",
}


@dataclass(frozen=True)
class _Summary:
    text: str
    items: frozenset[str]  # The parts of `text`, so that their order is no difference.
    details: list[str]  # All terms and keywords, best first.
    name: str  # Unique, for a sense that nothing else distinguishes.


def create_fitted_sense(fit: FitResult, index: int) -> Sense:
    """The `Sense` of the sense vector at `index`."""
    lexicon, rows, sense = fit.lexicon, fit.rows, int(fit.senses[index])

    def describe_sense() -> str:
        # Several headwords, such as "Paris" and "paris", can share a row.
        heads = np.flatnonzero(rows == rows[lexicon.senses.head[sense]])
        return build_descriptions(lexicon, heads.tolist())[sense]

    key, prior, vector = fit.sense_keys[index], float(fit.priors[index]), fit.sense_vectors[index]
    return Sense.from_lexicon(lexicon, sense, key, prior, vector, describe_sense)


def build_descriptions(lexicon: BaseLexicon, heads: Sequence[int]) -> dict[int, str]:
    """Return a distinct, non-empty text for each sense index of the word indices `heads`."""
    senses = [sense for head in heads for sense in range(*lexicon.sense_indptr[head : head + 2])]
    summaries = [_summarize_sense(lexicon, sense) for sense in senses]
    texts = [_add_distinguishing_detail(summary, summaries) for summary in summaries]
    return {
        sense: text if texts.count(text) == 1 else f"{text} ({summary.name})"
        for sense, summary, text in zip(senses, summaries, texts, strict=True)
    }


def _add_distinguishing_detail(summary: _Summary, summaries: list[_Summary]) -> str:
    duplicates = [
        other for other in summaries if other is not summary and other.items == summary.items
    ]
    if not duplicates:
        return summary.text
    shared_details = {detail for other in duplicates for detail in other.details}
    unique_details = (detail for detail in summary.details if detail not in shared_details)
    return f"{summary.text} ({next(unique_details, summary.name)})"


def _summarize_sense(lexicon: BaseLexicon, sense: int) -> _Summary:
    head = lexicon.senses.head[sense]
    headword, terms_by_relation = lexicon.words[head], lexicon.get_terms(sense)
    name = f"sense {sense - lexicon.sense_indptr[head]} of {headword}"
    antonyms = [f"not {term}" for term in terms_by_relation.get(Relation.ANTONYM, ())]
    details = [*lexicon.list_attracting_terms(sense), *antonyms]
    if definition := " ".join((lexicon.senses.definition[sense] or "").split()):
        return _Summary(definition, frozenset([definition.casefold()]), details, name)
    terms = (list_label_terms(lexicon, sense) or antonyms)[:LABEL_TERM_COUNT]
    gloss_words = _list_gloss_words(lexicon, sense)
    keywords = _select_keywords(gloss_words, [headword, *terms])
    text = "; ".join(", ".join(words) for words in (terms, keywords) if words)
    if len(terms) + len(keywords) == 1 and text not in antonyms:
        relations = (relation for relation, words in terms_by_relation.items() if text in words)
        text = _RELATION_PREFIXES.get(next(relations, Relation.RELATED), "related to ") + text
    items = frozenset(map(str.casefold, [*terms, *keywords] or [name]))
    return _Summary(text or name, items, details + gloss_words, name)


def _select_keywords(gloss_words: list[str], terms: list[str]) -> list[str]:
    """The first `gloss_words` that repeat neither a word of `terms` nor each other."""
    term_words = re.findall(r"\w+", " ".join(terms).lower())
    keywords: list[str] = []
    for word in gloss_words:
        if not any(has_same_stem(word, other) for other in term_words + keywords):
            keywords.append(word)
            if len(keywords) == _KEYWORD_COUNT:
                break
    return keywords


def _list_gloss_words(lexicon: BaseLexicon, sense: int) -> list[str]:
    """The words of a WordNet 3.0 sense's gloss by descending weight; empty for other senses."""
    columns = lexicon.senses
    headword, synset_id = lexicon.words[columns.head[sense]], columns.id[sense]
    if lexicon.layer_names[columns.layer[sense]] not in bundled.LOADERS:
        synonyms = lexicon.get_terms(sense).get(Relation.SYNONYM, ())
        if not bundled.get_sense_key(headword, synset_id, synonyms):
            return []
    words, glosses, synsets_by_id = _load_glosses()
    if (synset := synsets_by_id.get(synset_id)) is None:
        return []
    entries = slice(*glosses.indptr[synset : synset + 2])
    indices = glosses.indices[entries][np.argsort(-glosses.data[entries], kind="stable")]
    return [words[index] for index in indices.tolist() if words[index] not in _STOP_WORDS]


@cache
def _load_glosses() -> tuple[list[str], Any, dict[str, int]]:
    """Return the vocabulary, the (synsets, words) weights and the row of each synset id."""
    values = load_fields(["words", "glosses"])
    synset_ids, synsets = bundled.load_wordnet().senses.id, get_synset_indices().tolist()
    return values["words"], values["glosses"], dict(zip(synset_ids, synsets, strict=True))
