"""Scores tables on word-pair benchmarks and sense-tagged corpora."""

from retrofit.evaluation.results import Results, Score
from retrofit.evaluation.scoring import compare, evaluate
from retrofit.evaluation.statistics import compute_mrds

__all__ = ["Results", "Score", "compare", "compute_mrds", "evaluate"]
