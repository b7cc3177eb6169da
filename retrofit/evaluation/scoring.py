"""`evaluate` and `compare`, and Spearman's correlation with a benchmark's gold scores."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from retrofit import storage
from retrofit.errors import create_choice_error
from retrofit.evaluation.benchmarks import BUILT_IN_BENCHMARKS, Benchmark
from retrofit.evaluation.pair_scorer import PairScorer, Similarities
from retrofit.evaluation.results import Results, Score
from retrofit.evaluation.sense_benchmarks import SenseBenchmark, read_sense_benchmark
from retrofit.evaluation.sense_scoring import score_senses
from retrofit.evaluation.statistics import compute_critical_difference, compute_spearman
from retrofit.lexicon.lexicon import Lexicon
from retrofit.model.alignment import Alignment
from retrofit.numeric.arrays import Ints, Mask, encode_pairs
from retrofit.utils.files import as_path, get_format_suffix

_UNKNOWN_WORD_POLICIES = ("skip", "mean")

# The encoded row pairs that a lexicon links, with the scorer of the table that the rows index.
type _LinkedPairs = tuple[PairScorer, Ints]


def evaluate(
    vectors: Any, benchmark: Any = None, *, unknown: str = "skip", lexicon: Any = None
) -> Results:
    """Score a table on one or more benchmark files or names; by default, on the built-in ones.

    Pairs with an unknown word are skipped; `unknown="mean"` gives such words the mean vector.
    Pairs that `lexicon` links (by default, the lexicon of the fit) are also scored separately.
    An .xml file is a sense-tagged corpus, on which disambiguation is scored.
    """
    return compare([vectors], benchmark, unknown=unknown, lexicon=lexicon)


def compare(
    tables: Mapping[str, Any] | Iterable[Any],
    benchmark: Any = None,
    *,
    unknown: str = "skip",
    lexicon: Any = None,
) -> Results:
    """`evaluate` for several tables, each tested for a significant difference from the first."""
    if unknown not in _UNKNOWN_WORD_POLICIES:
        raise create_choice_error("value for unknown", unknown, _UNKNOWN_WORD_POLICIES)
    benchmarks = _load_benchmarks(benchmark)
    if not isinstance(tables, Mapping):
        tables = {
            os.fspath(table) if isinstance(table, str | os.PathLike) else f"table {number}": table
            for number, table in enumerate(tables, 1)
        }
    scorers = {name: PairScorer(storage.read(table), unknown) for name, table in tables.items()}
    linked_pairs = _find_linked_pairs(scorers.values(), lexicon)
    results = Results()
    for dataset in benchmarks:
        if isinstance(dataset, SenseBenchmark):
            results += score_senses(
                dataset, {name: scorer.table for name, scorer in scorers.items()}
            )
            continue
        similarities = {
            name: scorer.compute_similarities(dataset) for name, scorer in scorers.items()
        }
        for part, mask in _build_part_masks(dataset, linked_pairs).items():
            results += _score_part(dataset, part, mask, similarities)
    return results


def load_benchmark(source: Any) -> Benchmark | SenseBenchmark:
    if isinstance(source, Benchmark | SenseBenchmark):
        return source
    path = as_path(source)
    return (
        read_sense_benchmark(path) if get_format_suffix(path) == ".xml" else Benchmark.load(source)
    )


def _load_benchmarks(sources: Any) -> list[Benchmark | SenseBenchmark]:
    if sources is None:
        sources = list(BUILT_IN_BENCHMARKS)
    elif not isinstance(sources, list | tuple):
        sources = [sources]
    return list(map(load_benchmark, sources))


def _find_linked_pairs(scorers: Iterable[PairScorer], lexicon: Any) -> _LinkedPairs | None:
    """The links of `lexicon` or, if that is None, of the first fitted table's lexicon."""
    for scorer in scorers:
        if lexicon is not None:
            alignment = Alignment(scorer.table, Lexicon.load(lexicon))
            return scorer, alignment.lexicon.encode_linked_pairs(alignment.rows)
        if fit := scorer.table.fit:
            return scorer, fit.lexicon.encode_linked_pairs(fit.rows)
    return None


def _build_part_masks(benchmark: Benchmark, linked_pairs: _LinkedPairs | None) -> dict[str, Mask]:
    """A (pair_count,) mask for each subset of `benchmark` that is scored."""
    pos_tags = np.array([(a.pos or "") if a.pos == b.pos else "" for a, b in benchmark.pairs])
    masks = {pos: pos_tags == pos for pos in "nvar"}
    if linked_pairs:
        scorer, pair_codes = linked_pairs
        is_linked = np.isin(encode_pairs(*scorer.find_rows(benchmark).T), pair_codes)
        masks |= {"linked": is_linked, "unlinked": ~is_linked}
    subsets = {
        part: mask
        for part, mask in masks.items()
        if mask.any() and (part == "linked" or not mask.all())
    }
    return {"all": np.ones(len(pos_tags), bool), **subsets}


def _score_part(
    benchmark: Benchmark, part: str, mask: Mask, tables: dict[str, dict[str, Similarities]]
) -> Iterator[Score]:
    """A score for each table and measure, on the pairs that `mask` selects."""
    gold, baseline_measures = benchmark.gold[mask], next(iter(tables.values()))
    word_ids = _encode_words(benchmark)[mask]
    for table_name, measures in tables.items():
        for measure, all_similarities in measures.items():
            similarities = all_similarities[mask]
            is_covered = ~np.isnan(similarities)
            rho = compute_spearman(similarities[is_covered], gold[is_covered])
            covered_count = int(is_covered.sum())
            score = Score(table_name, benchmark.name, part, measure, rho, covered_count, len(gold))
            if measures is not baseline_measures:
                baseline = baseline_measures.get(measure, baseline_measures["cosine"])[mask]
                score = _add_significance(score, similarities, baseline, gold, word_ids)
            yield score


def _encode_words(benchmark: Benchmark) -> Ints:
    """A (pair_count, 2) array in which equal words have equal integers."""
    words = np.array([[first.word, second.word] for first, second in benchmark.pairs], object)
    return np.unique(words, return_inverse=True)[1]


def _add_significance(
    score: Score,
    similarities: Similarities,
    baseline: Similarities,
    gold: Similarities,
    word_ids: Ints,
) -> Score:
    """Test `similarities` against `baseline`, on the pairs that both cover."""
    is_shared = ~np.isnan(similarities) & ~np.isnan(baseline)
    similarities, baseline, gold = similarities[is_shared], baseline[is_shared], gold[is_shared]
    difference = compute_spearman(similarities, gold) - compute_spearman(baseline, gold)
    threshold = compute_critical_difference(similarities, baseline, gold, word_ids[is_shared])
    return replace(
        score, difference=difference, threshold=threshold, significant=abs(difference) > threshold
    )
