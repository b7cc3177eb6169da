"""Benchmark scores, and their formatting as a text table."""

import math
from dataclasses import dataclass
from typing import Any

from retrofit.errors import RetrofitError
from retrofit.utils.formatting import format_table

# The keys of `to_dicts` and of `retrofit evaluate --json`.
_SCORE_KEYS = (
    *("table", "benchmark", "part", "measure", "spearman", "covered", "pairs"),
    *("difference", "threshold", "significant"),
)
_SENSE_SCORE_KEYS = (*_SCORE_KEYS, "accuracy", "f1")


@dataclass(frozen=True)
class Score:
    table: str
    benchmark: str
    part: str  # "all", a part of speech, "linked", "unlinked" or a source corpus
    measure: str
    spearman: float
    covered: int
    pairs: int
    # Against the first table, on the pairs that both cover:
    difference: float | None = None
    threshold: float | None = None
    significant: bool | None = None
    # Only for a sense-tagged corpus, where `spearman` is NaN and `pairs` counts the instances:
    accuracy: float | None = None
    f1: float | None = None


class Results(list[Score]):
    """One Score for each table, benchmark, part and measure. Print it for a table."""

    def score(
        self,
        measure: str = "cosine",
        *,
        benchmark: str | None = None,
        table: str | None = None,
        part: str = "all",
    ) -> Score:
        """The only matching score. Pass `benchmark` or `table` if there are several."""
        matches = [
            score
            for score in self
            if (score.measure, score.part) == (measure, part)
            and benchmark in (None, score.benchmark)
            and table in (None, score.table)
        ]
        if len(matches) != 1:
            choices = "; ".join(
                f"{name}: {', '.join(dict.fromkeys(getattr(score, name) for score in self))}"
                for name in ("measure", "benchmark", "table", "part")
            )
            raise RetrofitError(f"{len(matches)} scores match. Choose one by {choices}.")
        return matches[0]

    def to_dicts(self) -> list[dict[str, Any]]:
        return [
            {
                key: getattr(score, key)
                for key in (_SCORE_KEYS if score.f1 is None else _SENSE_SCORE_KEYS)
            }
            for score in self
        ]

    def __str__(self) -> str:
        pair_scores = [score for score in self if score.f1 is None]
        sense_scores = [score for score in self if score.f1 is not None]
        lines = ["\n\n".join(map(_format_scores, filter(None, (pair_scores, sense_scores))))]
        if any(score.significant is not None for score in self):
            lines.append(f"* differs significantly from {self[0].table} (p < 0.05)")
        return "\n".join(lines)


def _format_scores(scores: list[Score]) -> str:
    """A table of Spearman's rho or of F1. A row's coverage is that of its first measure."""
    measures = list(dict.fromkeys(score.measure for score in scores))
    cells_by_row: dict[tuple[str, ...], dict[str, str]] = {}
    coverages: dict[tuple[str, ...], str] = {}
    for score in scores:
        labels = (score.benchmark, score.part, score.table)
        coverage = f"{score.covered}/{score.pairs}"
        if score.f1 is not None:
            coverage = coverages.setdefault(labels, coverage)
        value = score.spearman if score.f1 is None else score.f1
        cell = "-" if math.isnan(value) else f"{value:.3f}"
        marker = "*" if score.significant else ""
        cells_by_row.setdefault((*labels, coverage), {})[score.measure] = cell + marker
    rows = [("benchmark", "part", "table", "covered", *measures)]
    for row_labels, cells in cells_by_row.items():
        rows.append((*row_labels, *(cells.get(measure, "") for measure in measures)))
    return format_table(rows)
