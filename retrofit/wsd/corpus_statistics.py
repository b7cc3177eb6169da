"""Counts from WordNet's glosses and SemCor, which ship in data/. They hold no sentences."""

from dataclasses import dataclass, fields
from functools import cache, cached_property
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from retrofit.lexicon.bundled import load_wordnet
from retrofit.numeric.arrays import (
    Arrays,
    Floats,
    Ints,
    Mask,
    decode_json,
    encode_json,
    look_up_indices,
)

STATISTICS_PATH = Path(__file__).with_name("data") / "statistics.npz"
SLOT_OFFSETS = (-1, 1, -2, 2)  # The positions of collocations, relative to the target.
LEXFILE_COUNT = 45  # WordNet's lexicographer files, such as noun.animal.
CONTEXT_SCORE_SCALE = 16
BOUNDARY_WORD = ""  # Word 0, which stands before and after a sentence.


@dataclass(frozen=True)
class CorpusStatistics:
    """Sparse matrices are float32 csr_arrays of integers up to 255, with a row for each synset."""

    words: list[str]  # lower case, most frequent first
    idf: NDArray[np.float16]  # (words,) weight as evidence of a topic
    glosses: Any  # (synsets, words) weights of the definition's, lemmas' and examples' words
    gloss_links: Any  # (synsets, synsets) 1 where the row's gloss uses the column
    usages: Any  # (synsets, words) weights of the words near tagged occurrences
    collocations: Any  # (synsets, 4 * words) counts, in column 4 * word + slot
    forms: Any  # (synsets, words) counts of the tagged word's own form
    occurrence_counts: Ints  # (synsets,) occurrences that `collocations` counts
    lexfiles: NDArray[np.uint8]  # (synsets,)
    # (2, frequent words, LEXFILE_COUNT + 5) scaled log ratios, for the previous and the next word,
    # of each lexicographer file within its part of speech and then of each part of speech.
    context_scores: NDArray[np.int8]
    sense_counts: Ints  # (WordNet senses,) in SemCor
    gloss_counts: Ints  # (WordNet senses,) in the glosses
    is_literal: Mask  # (WordNet words,) phrases such as "on the table" that are rarely idioms
    has_senses: Mask  # (frequent words,) whether SemCor often gives the word a sense
    weights: Floats  # See features.py.

    @cached_property
    def word_index(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))


@cache
def get_synset_indices() -> Ints:
    """Return the int32 synset (WordNet senses,) of each sense of the bundled WordNet."""
    ids = load_wordnet().senses.id.tolist()
    return look_up_indices(dict(zip(dict.fromkeys(ids), count())), ids)


@cache
def load_statistics() -> CorpusStatistics:
    return CorpusStatistics(**load_fields([field.name for field in fields(CorpusStatistics)]))


def load_fields(names: list[str]) -> dict[str, Any]:
    """Read only the fields of `CorpusStatistics` that are in `names`."""
    with np.load(STATISTICS_PATH) as archive:
        values = {
            name: archive[name]
            if name in archive
            else _decode_matrix(*(archive[f"{name}.{part}"] for part in _MATRIX_PARTS))
            for name in names
        }
    if "words" in values:
        values["words"] = decode_json(values["words"])
    return values


def write_statistics(statistics: CorpusStatistics, path: Path = STATISTICS_PATH) -> None:
    arrays: Arrays = {}
    for field in fields(statistics):
        value = getattr(statistics, field.name)
        if isinstance(value, csr_array):
            names = (f"{field.name}.{part}" for part in _MATRIX_PARTS)
            arrays |= zip(names, _encode_matrix(value), strict=True)
        else:
            arrays[field.name] = encode_json(value) if isinstance(value, list) else value
    np.savez_compressed(path, **arrays)  # type: ignore[arg-type]


_MATRIX_PARTS = ("shape", "lengths", "deltas", "data")


def _encode_matrix(matrix: Any) -> tuple[NDArray[Any], ...]:
    """Column indices become differences within a row, split by byte, which compresses best."""
    matrix = matrix.sorted_indices()
    matrix.eliminate_zeros()
    lengths = np.diff(matrix.indptr)
    deltas = np.diff(matrix.indices, prepend=0)
    starts = matrix.indptr[:-1][lengths > 0]
    deltas[starts] = matrix.indices[starts]
    planes = np.array([deltas >> shift & 0xFF for shift in (0, 8, 16)], np.uint8)
    data = np.minimum(matrix.data, 255).astype(np.uint8)
    return np.array(matrix.shape), lengths.astype(np.uint16), planes, data


def _decode_matrix(shape: Ints, lengths: Ints, planes: Ints, data: Ints) -> Any:
    low, middle, high = planes.astype(np.int32)
    # The sums wrap around in int32, but their differences within a row are exact.
    sums = np.cumulative_sum(low | middle << 8 | high << 16, dtype=np.int32, include_initial=True)
    indptr = np.cumulative_sum(lengths, dtype=np.int32, include_initial=True)
    indices = sums[1:] - sums[indptr[:-1]].repeat(lengths)
    return csr_array((data.astype(np.float32), indices, indptr), tuple(shape))
