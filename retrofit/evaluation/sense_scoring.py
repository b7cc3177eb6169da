"""The accuracy and F1 of disambiguation on a sense-tagged corpus."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from retrofit.errors import RetrofitError
from retrofit.evaluation.results import Score
from retrofit.evaluation.sense_benchmarks import SenseBenchmark
from retrofit.evaluation.statistics import compute_critical_f1_difference, compute_f1
from retrofit.lexicon import bundled
from retrofit.model.key_matcher import KeyMatcher
from retrofit.model.table import EmbeddingTable
from retrofit.numeric import parallel
from retrofit.numeric.arrays import Mask
from retrofit.wsd.disambiguator import Disambiguator
from retrofit.wsd.tokens import Token

# Measure: (uses the neighbouring sentences, uses lemmas and parts of speech).
_MEASURES = {"sentence": (False, True), "document": (True, True), "untagged": (False, False)}

type _Outcomes = NDArray[np.bool_]  # (instance_count, 2): is correct, is answered


def score_senses(
    benchmark: SenseBenchmark, tables: Mapping[str, EmbeddingTable]
) -> Iterator[Score]:
    """A score for each part, table and measure. Later tables are tested against the first."""
    disambiguators = {name: _create_disambiguator(name, table) for name, table in tables.items()}
    outcomes_by_table = {
        name: _compute_outcomes(benchmark, disambiguator)
        for name, disambiguator in disambiguators.items()
    }
    lemmas = np.array([instance.lemma for instance in benchmark.instances])
    for part, mask in _build_part_masks(benchmark).items():
        baselines: dict[str, _Outcomes] = {}
        for name, outcomes_by_measure in outcomes_by_table.items():
            for measure, all_outcomes in outcomes_by_measure.items():
                outcomes = all_outcomes[mask]
                correct_count, answered_count = outcomes.sum(axis=0).tolist()
                score = Score(
                    *(name, benchmark.name, part, measure, math.nan, answered_count, len(outcomes)),
                    accuracy=correct_count / len(outcomes),
                    f1=compute_f1(outcomes),
                )
                if (baseline := baselines.setdefault(measure, outcomes)) is not outcomes:
                    difference = compute_f1(outcomes) - compute_f1(baseline)
                    threshold = compute_critical_f1_difference(outcomes, baseline, lemmas[mask])
                    is_significant = abs(difference) > threshold
                    score = replace(
                        score,
                        difference=difference,
                        threshold=threshold,
                        significant=is_significant,
                    )
                yield score


def _create_disambiguator(name: str, table: EmbeddingTable) -> Disambiguator:
    if table.fit is None:
        raise RetrofitError(
            f"{name} has no senses, which a sense-tagged benchmark needs. "
            "Fit it first, and save the result as .safetensors."
        )
    if not bundled.find_wordnet_layers(table.fit.lexicon):
        raise RetrofitError(
            f"{name} has no WordNet 3.0 senses, which the gold keys refer to. "
            "Fit it with the lexicon 'english' or 'wordnet'."
        )
    return Disambiguator(table.fit, KeyMatcher(table, table.fit.report.settings["pattern"]).index)


def _compute_outcomes(
    benchmark: SenseBenchmark, disambiguator: Disambiguator
) -> dict[str, _Outcomes]:
    instances, inventory = benchmark.instances, disambiguator.inventory

    @cache
    def find_wordnet_key(key: str) -> str:
        """A user's sense has no WordNet key. It keeps `key`, and counts as a wrong answer."""
        for sense in disambiguator.lemmatizer.find_exact_senses(key.rpartition("#")[0]):
            if inventory.get_key(sense) == key:
                headword, synset_id = inventory.get_headword(sense), inventory.senses.id[sense]
                return bundled.get_sense_key(headword, synset_id) or key
        return key

    predictions: dict[str, list[str | None]] = {}
    for measure, (is_document, is_annotated) in _MEASURES.items():
        token_keys = _tag_documents(benchmark, disambiguator, is_document, is_annotated)
        keys = [token_keys[instance.token_index] for instance in instances]
        predictions[measure] = [key and find_wordnet_key(key) for key in keys]
    predictions["first-sense"] = [
        bundled.resolve_sense_key(instance.lemma, f"{instance.lemma}.{instance.pos}.01")
        for instance in instances
    ]
    return {
        measure: np.array(
            [
                (key in instance.gold_keys, key is not None)
                for key, instance in zip(keys, instances, strict=True)
            ]
        )
        for measure, keys in predictions.items()
    }


def _tag_documents(
    benchmark: SenseBenchmark, disambiguator: Disambiguator, is_document: bool, is_annotated: bool
) -> list[str | None]:
    """Each token's sense key. The corpus has its multiwords as single tokens, so none is merged."""
    keys = []
    with parallel.limit_threads():
        for document in benchmark.documents:
            sentences: Sequence[Sequence[Token]] = document
            if not is_annotated:
                sentences = [[token.text for token in tokens] for tokens in document]
            keys += disambiguator.tag_sentences(sentences, is_document, False)[0]
    return keys


def _build_part_masks(benchmark: SenseBenchmark) -> dict[str, Mask]:
    """An (instance_count,) mask for each part of speech and each source corpus."""
    pos_tags = np.array([instance.pos for instance in benchmark.instances])
    sources = np.array([instance.source for instance in benchmark.instances])
    masks = {pos: pos_tags == pos for pos in "nvar"}
    masks |= {source: sources == source for source in dict.fromkeys(sources.tolist()) if source}
    subsets = {part: mask for part, mask in masks.items() if mask.any() and not mask.all()}
    return {"all": np.ones(len(pos_tags), bool), **subsets}
