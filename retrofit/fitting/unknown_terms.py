"""Appends a row for each word or phrase of a user's lexicon that the table lacks."""

import re

import numpy as np

from retrofit.lexicon.base import BaseLexicon
from retrofit.lexicon.bundled import mark_user_senses, mark_user_words
from retrofit.linguistics.english import FUNCTION_WORDS
from retrofit.linguistics.normalization import normalize_separators
from retrofit.model.alignment import match_lexicon
from retrofit.model.key_matcher import KeyMatcher
from retrofit.model.overlap import is_plausible_overlap
from retrofit.model.table import EmbeddingTable
from retrofit.numeric.arrays import Floats, Ints, as_object_array, build_index_map
from retrofit.numeric.csr_matrix import CsrMatrix
from retrofit.numeric.row_operations import normalize_rows, set_norms

_PART_SEPARATOR = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")
_MIN_COMPOUND_PART_LENGTH, _MAX_COMPOUND_LENGTH = 4, 40
_NOISE_WEIGHT = 0.2  # The λ of Zhang et al., equation 14. Terms with equal links stay distinct.
_MAX_LINK_DISTANCE = 3


def add_unknown_terms(
    table: EmbeddingTable, lexicon: BaseLexicon, pattern: str | None, seed: int
) -> EmbeddingTable:
    """Return `table` with the missing terms after its rows, or `table` itself if none is."""
    is_user_word = mark_user_words(lexicon)
    if not is_user_word.any():
        return table
    matcher = KeyMatcher(table, pattern)
    rows, _ = match_lexicon(matcher, lexicon)
    if not len(missing := np.flatnonzero(is_user_word & (rows < 0))):
        return table
    norms = table.compute_finite_norms()
    vectors = _compose_from_parts(table, matcher, [lexicon.words[word] for word in missing])

    # A lexicon in another language or with tagged words must fail in alignment, not add rows.
    is_known = rows >= 0
    is_known[missing] = vectors.any(axis=1) & [" " in lexicon.words[word] for word in missing]
    for layer in np.unique(lexicon.senses.layer[mark_user_senses(lexicon)]).tolist():
        words = lexicon.get_layer_words(layer)
        layer_words = as_object_array(lexicon.words)[words].tolist()
        if not is_plausible_overlap(matcher.names, layer_words, int(is_known[words].sum())):
            return table

    vectors += _average_linked_terms(table, lexicon, rows, missing, vectors)
    noise = np.random.default_rng(seed).standard_normal(vectors.shape, np.float32)
    vectors = (1 - _NOISE_WEIGHT) * set_norms(vectors) + _NOISE_WEIGHT * set_norms(noise)
    set_norms(vectors, np.full(len(vectors), norms.mean(), np.float32))

    # Spellings that differ only in their separators share one row, as they do in any table.
    indices = {normalize_separators(lexicon.words[word]): n for n, word in enumerate(missing)}
    selected = sorted(indices.values())
    template = (pattern or "{word}").replace("*", "")
    keys = [template.replace("{word}", lexicon.words[missing[n]]) for n in selected]
    return table.append_rows(keys, vectors[selected])


def _compose_from_parts(table: EmbeddingTable, matcher: KeyMatcher, terms: list[str]) -> Floats:
    """Return unit vectors (terms, d) from known tokens, compound parts or subwords, or zeros."""
    parts = [
        (index, part)
        for index, term in enumerate(terms)
        for token in _PART_SEPARATOR.split(term)
        if token and token.lower() not in FUNCTION_WORDS
        for part in _split_compound(token, matcher)
    ]
    rows, _ = matcher.match([part for _, part in parts])
    term_indices = np.array([index for index, _ in parts], np.int32)
    sums = _sum_directions(table, term_indices[rows >= 0], rows[rows >= 0], len(terms))
    if table.subwords:
        for position in np.flatnonzero(rows < 0).tolist():
            index, part = parts[position]
            if (vector := table.subwords.compute_vector(part)) is not None:
                sums[index] += normalize_rows(vector)
    return set_norms(sums)


def _split_compound(token: str, matcher: KeyMatcher) -> tuple[str, ...]:
    """Split an unknown token such as "powerbank" into its two most frequent words, if any."""

    def find_row(word: str) -> int:
        rows = (matcher.index.get(spelling) for spelling in (word, word.lower(), word.title()))
        return min((row for row in rows if row is not None), default=row_count)

    row_count = len(matcher.names)
    if len(token) > _MAX_COMPOUND_LENGTH or find_row(token) < row_count:
        return (token,)
    cuts = range(_MIN_COMPOUND_PART_LENGTH, len(token) - _MIN_COMPOUND_PART_LENGTH + 1)
    candidates = ((max(find_row(token[:cut]), find_row(token[cut:])), cut) for cut in cuts)
    row, cut = min(candidates, default=(row_count, 0))
    return (token[:cut], token[cut:]) if row < row_count else (token,)


def _average_linked_terms(
    table: EmbeddingTable, lexicon: BaseLexicon, rows: Ints, missing: Ints, composed: Floats
) -> Floats:
    """Return the unit mean (missing, d) of each missing word's linked words, or zeros.

    Antonyms count too: they have the right topic, and the method separates them afterwards.
    """
    links = lexicon.links[lexicon.links.weight > 0]
    heads = lexicon.senses.head[links.sense]
    indices = build_index_map(missing, len(rows))
    sources, targets = indices[np.r_[heads, links.term]], np.r_[links.term, heads]
    sources, targets = sources[sources >= 0], targets[sources >= 0]
    has_row, is_missing = rows[targets] >= 0, indices[targets] >= 0
    known_sums = _sum_directions(table, sources[has_row], rows[targets[has_row]], len(missing))
    adjacency = CsrMatrix.from_coo(
        sources[is_missing], indices[targets[is_missing]], 1, len(missing)
    )
    means = np.zeros_like(composed)
    for _ in range(_MAX_LINK_DISTANCE):
        means = set_norms(adjacency.multiply(set_norms(composed + means), known_sums.copy()))
    return means


def _sum_directions(table: EmbeddingTable, group_indices: Ints, rows: Ints, count: int) -> Floats:
    """Return the sums (count, d) of the unit vectors at `rows` (n,), by `group_indices` (n,)."""
    unique_rows, columns = np.unique(rows, return_inverse=True)
    matrix = CsrMatrix.from_coo(group_indices, columns, 1, count)
    return matrix.multiply(normalize_rows(table.vectors[unique_rows]))
