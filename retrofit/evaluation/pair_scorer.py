"""The similarity of each pair of a benchmark, by every measure that a table supports."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from retrofit.errors import RetrofitError
from retrofit.evaluation.benchmarks import Benchmark
from retrofit.evaluation.statistics import round_unit_cosines
from retrofit.model.fit_result import FitResult
from retrofit.model.key_matcher import KeyMatcher
from retrofit.model.sense_similarity import compute_avesim, compute_maxsim, get_sense_directions
from retrofit.model.table import EmbeddingTable
from retrofit.numeric.arrays import Floats, Ints
from retrofit.numeric.row_operations import normalize_rows
from retrofit.wsd.context_similarity import CONTEXT_MEASURES
from retrofit.wsd.disambiguator import Disambiguator

Similarities = NDArray[np.float64]  # (pair_count,), NaN for a skipped pair


class PairScorer:
    """`unknown_word_policy` is "skip" to skip a pair, or "mean" to use the mean vector."""

    def __init__(self, table: EmbeddingTable, unknown_word_policy: str) -> None:
        self.table = table
        self._unknown_word_policy = unknown_word_policy
        pattern = table.fit.report.settings["pattern"] if table.fit else None
        self._matcher = KeyMatcher(table, pattern)
        table.compute_finite_norms()

    def find_rows(self, benchmark: Benchmark) -> Ints:
        """The (pair_count, 2) table rows of the benchmark's words, -1 for an unknown word."""
        words = [occurrence.word for pair in benchmark.pairs for occurrence in pair]
        return self._matcher.match(words)[0].reshape(-1, 2)

    def compute_similarities(self, benchmark: Benchmark) -> dict[str, Similarities]:
        """The similarities of the benchmark's pairs, by measure name."""
        vectors, fit = self.table.vectors, self.table.fit
        rows = self.find_rows(benchmark)
        is_covered = (rows >= 0).all(axis=1)
        if not is_covered.any():
            raise RetrofitError(
                f"{self.table.name} has none of the pairs of {benchmark.name}. "
                "Choose a benchmark in the table's language."
            )
        directions = normalize_rows(vectors[rows.ravel()]).reshape(len(rows), 2, -1)
        imputes_mean = self._unknown_word_policy == "mean" and not is_covered.all()
        if imputes_mean:
            directions[rows < 0] = normalize_rows(vectors.mean(axis=0, dtype=np.float64))
        measures = {"cosine": np.vecdot(directions[:, 0], directions[:, 1]).astype(float)}
        if fit and len(fit.senses):
            measures |= self._compute_sense_measures(fit, rows, directions, imputes_mean)
            if benchmark.pairs[0][0].context:
                measures |= self._compute_context_measures(fit, benchmark, rows)
        return {
            name: np.where(is_covered | imputes_mean, round_unit_cosines(similarities), np.nan)
            for name, similarities in measures.items()
        }

    def _compute_sense_measures(
        self, fit: FitResult, rows: Ints, directions: Floats, imputes_mean: bool
    ) -> dict[str, Similarities]:
        """`directions` holds the (pair_count, 2, dimension) unit vectors of `rows`."""
        senses_by_row = {
            row: get_sense_directions(self.table.vectors, fit, row)
            for row in set(rows[rows >= 0].tolist())
        }
        # Without imputation, any vector will do: the caller discards those pairs.
        unknown = fit.sense_vectors.mean(0, np.float64) if imputes_mean else directions[0, 0]
        senses_by_row[-1] = normalize_rows(unknown[None])
        senses = [[senses_by_row[row] for row in column] for column in rows.T.tolist()]
        measures = {"maxsim": map(compute_maxsim, *senses), "avesim": map(compute_avesim, *senses)}
        if fit.report.method == "senseasim":
            measures["maxsim-first"] = map(compute_maxsim, senses[0], directions[:, 1:])
            measures["maxsim-second"] = map(compute_maxsim, senses[1], directions[:, :1])
        return {name: np.fromiter(values, float) for name, values in measures.items()}

    def _compute_context_measures(
        self, fit: FitResult, benchmark: Benchmark, rows: Ints
    ) -> dict[str, Similarities]:
        disambiguator = Disambiguator(fit, self._matcher.index)
        measures = {name: np.full(len(rows), np.nan) for name in CONTEXT_MEASURES}
        for index in np.flatnonzero((rows >= 0).all(axis=1)):
            # pos=None, because SenseVectors.context_similarity takes no part of speech.
            first, second = (
                replace(occurrence, word=self._matcher.names[row], pos=None)
                for occurrence, row in zip(benchmark.pairs[index], rows[index], strict=True)
            )
            for name, measure in CONTEXT_MEASURES.items():
                measures[name][index] = measure(disambiguator, self.table.vectors, first, second)
        return measures
