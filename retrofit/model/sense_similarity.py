"""MaxSim and AveSim: the similarity of two words, computed from their sense vectors."""

import numpy as np

from retrofit.model.fit_result import FitResult
from retrofit.numeric.arrays import Floats
from retrofit.numeric.row_operations import normalize_rows

# Whether MaxSim uses the senses of the (first, second) word, as in Remus and Biemann.
SENSE_SIDES = {"both": (True, True), "first": (True, False), "second": (False, True)}


def get_sense_vectors(vectors: Floats, fit: FitResult | None, row: int) -> Floats:
    """The (sense_count, dimension) vectors of the word at `row`; its own if it has no senses."""
    word_vector = vectors[row : row + 1]
    if fit is None or not (sense_range := fit.get_sense_range(row)):
        return word_vector
    sense_vectors = fit.sense_vectors[sense_range.start : sense_range.stop]
    return np.concatenate([sense_vectors, word_vector]) if fit.word_is_sense else sense_vectors


def get_sense_directions(vectors: Floats, fit: FitResult | None, row: int) -> Floats:
    """A float32 copy of the result of `get_sense_vectors`, with unit-norm rows."""
    return normalize_rows(get_sense_vectors(vectors, fit, row))


def compute_maxsim(first: Floats, second: Floats) -> float:
    """The top cosine between unit rows of `first` (m, dimension) and `second` (n, dimension)."""
    return float((first @ second.T).max())


def compute_avesim(first: Floats, second: Floats) -> float:
    """The mean cosine between unit rows of `first` (m, dimension) and `second` (n, dimension)."""
    return float((first @ second.T).mean())
