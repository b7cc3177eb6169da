"""Builds the report of a fit."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from retrofit.lexicon.schema import ANTONYM_RELATIONS, Relation
from retrofit.methods.interface import MethodResult
from retrofit.model.alignment import Alignment
from retrofit.model.report import Report, SourceCoverage
from retrofit.model.table import EmbeddingTable
from retrofit.numeric.arrays import Ints, Mask, as_object_array, build_membership_mask
from retrofit.numeric.row_operations import normalize_rows

_SAMPLE_SIZE = 2000  # Pairs of each relation. The standard error of their mean is about 0.005.


def build_report(
    source: EmbeddingTable,
    input_row_count: int,
    alignment: Alignment,
    method_result: MethodResult,
    method: str,
    settings: dict[str, Any],
) -> Report:
    """The rows of `source` from `input_row_count` on are the user's added terms."""
    rng = np.random.default_rng(0)
    pairs = {}
    for name, relation in ("synonyms", Relation.SYNONYM), ("antonyms", Relation.ANTONYM):
        if len(links := alignment.select_links([relation])):
            links = rng.choice(links, min(len(links), _SAMPLE_SIZE), replace=False)
            pairs[name] = alignment.head_rows[links], alignment.term_rows[links]
    first = rng.integers(alignment.row_count, size=_SAMPLE_SIZE)
    pairs["random"] = (
        first,
        (first + rng.integers(1, alignment.row_count, _SAMPLE_SIZE)) % alignment.row_count,
    )

    is_unused = ~build_membership_mask(method_result.links, len(alignment.joins_two_rows))
    headless_link_count = len(alignment.full_lexicon.links) - len(is_unused)
    left_out: dict[str, Any] = {
        **source.notes,
        **alignment.full_lexicon.notes,
        **method_result.notes,
        "links to a word with no vector": headless_link_count
        + np.sum(is_unused & (alignment.term_rows < 0)),
        "links within one row": np.sum(alignment.term_rows == alignment.head_rows),
        "links of names and function words": np.sum(
            is_unused & alignment.joins_two_rows & alignment.is_incidental
        ),
        "links that this method or its options do not use": np.sum(
            is_unused & alignment.joins_two_rows & ~alignment.is_incidental
        ),
    }
    rows = alignment.full_lexicon_rows
    is_matched = (rows >= 0) & (rows < input_row_count)
    sources, unmatched, examples = _compute_coverage(alignment, is_matched)
    return Report(
        method=method,
        settings=settings,
        lexicon=alignment.full_lexicon.name,
        words=len(method_result.vectors) + len(method_result.new_words),
        dimension=method_result.vectors.shape[1],
        senses=len(method_result.senses),
        lexicon_words=len(rows),
        matched=int(is_matched.sum()),
        matched_exactly=int(np.sum(alignment.is_exact & (alignment.rows < input_row_count))),
        missing_examples=examples[:: len(examples) // 5 + 1].tolist(),
        links_used=len(method_result.links),
        left_out={reason: int(count) for reason, count in left_out.items() if count},
        before={name: _compute_mean_cosine(source.vectors, *rows) for name, rows in pairs.items()},
        after={
            name: _compute_mean_cosine(method_result.vectors, *rows) for name, rows in pairs.items()
        },
        sources=tuple(sources),
        added=tuple(map(str, source.keys[input_row_count:])),
        unmatched=unmatched,
    )


def _compute_coverage(
    alignment: Alignment, is_matched: Mask
) -> tuple[list[SourceCoverage], dict[str, list[str]], NDArray[Any]]:
    """Return each source's coverage, its unmatched words, and some words that have no row."""
    lexicon, rows = alignment.full_lexicon, alignment.full_lexicon_rows
    words = as_object_array(lexicon.words)
    antonym_layers = lexicon.senses.layer[
        lexicon.links.sense[lexicon.links.has_relation(ANTONYM_RELATIONS)]
    ]
    sources, examples = [], words[:0]
    unmatched: dict[str, list[str]] = {}
    for layer, name in enumerate(lexicon.layer_names):
        indices = lexicon.get_layer_words(layer)
        is_missing = rows[indices] < 0
        match_count = int(is_matched[indices].sum())
        added_count = len(indices) - match_count - int(is_missing.sum())
        antonym_count = int(np.count_nonzero(antonym_layers == layer))
        sources.append(SourceCoverage(name, len(indices), match_count, added_count, antonym_count))
        unmatched[name] = unmatched.get(name, []) + words[indices[~is_matched[indices]]].tolist()
        if is_missing.any():  # The last layer is the user's, whose words matter most.
            examples = words[indices[is_missing]]
    return sources, unmatched, examples


def _compute_mean_cosine(vectors: NDArray[Any], first: Ints, second: Ints) -> float:
    return float(np.vecdot(normalize_rows(vectors[first]), normalize_rows(vectors[second])).mean())
