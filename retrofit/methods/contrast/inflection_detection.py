"""Detects inflections and case variants, in any language that inflects with suffixes.

Two words are related if they differ only in case or in a short suffix and their vectors are
similar. A suffix rule must also be precise: "-s" nearly always keeps the meaning, "-less" rarely.
"""

from dataclasses import dataclass

import numpy as np

from retrofit.linguistics import _stems
from retrofit.linguistics.english import FUNCTION_WORDS
from retrofit.methods.interface import MethodInput
from retrofit.numeric.arrays import (
    Floats,
    Ints,
    Mask,
    apply_ramp,
    build_membership_mask,
    look_up_indices,
)
from retrofit.numeric.columns import Columns
from retrofit.numeric.parallel import map_blocks
from retrofit.numeric.row_operations import as_float32, compute_pair_dots

_IRREGULAR_RULE = 1 << 21  # Above the kernel's rule codes; marks the lexicon's own forms.
_EXTRA_LEMMA_COUNT = 3000  # Leading rows added as lemmas, to estimate rules for small lexicons.
_SIMILARITY_THRESHOLD = 0.5


@dataclass(frozen=True)
class InflectionPairs(Columns):
    """Pairs of table rows."""

    form: Ints
    lemma: Ints
    similarity: Floats  # their cosine, rescaled so that random pairs have 0
    rule_precision: Floats  # fraction of the pairs with the same suffix rule that are similar
    inflection_score: Floats  # 0 to 1: the form is longer, and lexicons rarely list its suffix
    is_longer: Mask
    is_same_case: Mask


def find_inflections(
    method_input: MethodInput, lemmas: Ints, random_pair_cosine: float, min_similarity: float
) -> InflectionPairs:
    """Return the forms of the table rows `lemmas` with a similarity above `min_similarity`."""
    row_count = method_input.alignment.row_count
    is_lemma = build_membership_mask(lemmas, row_count)
    lemma_rows = np.flatnonzero(is_lemma | (np.arange(row_count) < _EXTRA_LEMMA_COUNT)).astype(
        np.int32
    )
    min_cosine = random_pair_cosine + (1 - random_pair_cosine) * min_similarity
    (form, lemma, rule, length_differences), cosines, rule_counts = _find_candidates(
        method_input, lemma_rows, min_cosine
    )
    similarity = (cosines - np.float32(random_pair_cosine)) / np.float32(1 - random_pair_cosine)
    is_similar = similarity > _SIMILARITY_THRESHOLD
    similar_counts = np.bincount(rule[is_similar], minlength=len(rule_counts))[rule]
    unlisted_counts = np.bincount(rule[is_similar & ~is_lemma[form]], minlength=len(rule_counts))[
        rule
    ]
    inflection_score = apply_ramp(unlisted_counts / (similar_counts + 5), 0.2, 0.4) * (
        length_differences > 0
    )
    inflection_score[rule == _IRREGULAR_RULE] = 1
    rule_precision = as_float32(similar_counts / (rule_counts[rule] + 2))
    matcher = method_input.alignment.matcher
    is_lower = matcher.is_lowercase
    results = InflectionPairs(
        form,
        lemma,
        similarity,
        rule_precision,
        inflection_score,
        length_differences > 0,
        is_lower[form] == is_lower[lemma],
    )
    spellings = [case(word) for word in FUNCTION_WORDS for case in (str, str.title, str.upper)]
    is_function = build_membership_mask(look_up_indices(matcher.index, spellings), row_count)
    return results[is_lemma[lemma] & ~is_function[form] & ~_mark_proper_names(results)]


def _find_candidates(
    method_input: MethodInput, lemma_rows: Ints, min_cosine: float
) -> tuple[Ints, Floats, Ints]:
    """Return the pairs (4, n) above `min_cosine`, their cosines (n,), and each rule's count."""
    folded = method_input.alignment.matcher.folded
    index = _stems.StemIndex(folded.code_points, folded.offsets, lemma_rows)
    irregular, inverse_norms = (
        _get_irregular_pairs(method_input, lemma_rows),
        method_input.inverse_norms,
    )

    def process_block(block: slice) -> tuple[Ints, Floats, Ints]:
        listed = irregular[:, slice(*np.searchsorted(irregular[0], (block.start, block.stop)))]
        pairs = np.hstack([index.find_pairs(block.start, block.stop), listed])
        form, lemma = pairs[0], lemma_rows.take(pairs[1], out=pairs[1])
        with np.errstate(over="ignore", invalid="ignore"):
            cosines = (
                compute_pair_dots(method_input.source, form, method_input.source, lemma)
                * inverse_norms[form]
                * inverse_norms[lemma]
            )
        selected = np.flatnonzero((cosines > min_cosine) & (cosines < 2) & (form != lemma))
        return pairs[:, selected], cosines[selected], pairs[2][form != lemma]

    rule_counts = np.zeros(_IRREGULAR_RULE + 1, np.int32)
    results = []
    for pairs, cosines, rules in map_blocks(
        process_block, len(inverse_norms), 6000, "Finding forms"
    ):
        np.add.at(rule_counts, rules, np.int32(1))
        results.append((pairs, cosines))
    return np.hstack([p for p, _ in results]), np.concatenate([c for _, c in results]), rule_counts


def _get_irregular_pairs(method_input: MethodInput, lemma_rows: Ints) -> Ints:
    """Return the lexicon's irregular forms in the (4, n) layout of `StemIndex.find_pairs`."""
    listed = method_input.alignment.lexicon.forms
    words = [word for form, lemmas in listed.items() for lemma in lemmas for word in (form, lemma)]
    form, lemma = look_up_indices(method_input.alignment.matcher.index, words).reshape(-1, 2).T
    known = (form >= 0) & np.isin(lemma, lemma_rows)
    columns = form, np.searchsorted(lemma_rows, lemma), _IRREGULAR_RULE, 1
    pairs = np.array(np.broadcast_arrays(*columns), np.int32)[:, known]
    return pairs[:, np.argsort(pairs[0], kind="stable")]


def _mark_proper_names(forms: InflectionPairs) -> Mask:
    """Mark forms such as "Mike", which are too frequent to be case variants of "mike"."""
    names = ~forms.is_same_case & (forms.form < 2 * forms.lemma.astype(np.int64))
    is_sorted_by_frequency = names.sum() < 0.6 * np.sum(~forms.is_same_case)
    return names & is_sorted_by_frequency
