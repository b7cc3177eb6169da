"""Everything that a fit adds to a table: senses, the map, the input's directions, the report."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from retrofit.lexicon.base import BaseLexicon
from retrofit.lexicon.bundled import mark_user_words
from retrofit.lexicon.schema import Relation
from retrofit.linguistics.parts_of_speech import PARTS_OF_SPEECH
from retrofit.model.keys import format_sense_key
from retrofit.model.report import Report
from retrofit.model.subwords import SubwordVectors
from retrofit.numeric.affine_map import AffineMap
from retrofit.numeric.arrays import (
    Floats,
    Ints,
    build_index_map,
    build_membership_mask,
    mark_run_starts,
)
from retrofit.numeric.row_operations import as_float32, compute_norms, normalize_rows, set_norms


@dataclass(frozen=True, eq=False)
class FitResult:
    lexicon: BaseLexicon  # the headwords that the table has, each with all its senses
    rows: Ints  # each lexicon word's row, or -1
    senses: Ints  # the lexicon's sense for each sense vector
    key_prefixes: NDArray[Any]  # for each sense vector, what its key has before the #
    sense_vectors: Floats
    word_is_sense: bool
    affine_map: AffineMap | None
    report: Report
    input_codes: NDArray[np.int16]  # (input rows, d) quantised unit vectors of the input
    input_rows: Ints  # each row's index in `input_codes`, or -1
    subwords: SubwordVectors | None = None

    @cached_property
    def sense_rows(self) -> Ints:
        """The row of each sense vector's word."""
        return self.rows[self.lexicon.senses.head[self.senses]]

    @cached_property
    def sense_keys(self) -> list[str]:
        lexicon = self.lexicon
        sense_numbers = self.senses - lexicon.sense_indptr[lexicon.senses.head[self.senses]]
        return [
            format_sense_key(prefix, n)
            for prefix, n in zip(self.key_prefixes, sense_numbers.tolist(), strict=True)
        ]

    @cached_property
    def sense_index(self) -> dict[Any, int]:
        return dict(zip(self.sense_keys, range(len(self.senses)), strict=True))

    @cached_property
    def user_word_rows(self) -> dict[str, int]:
        """The row of each word of the user's lexicons, as they spell it."""
        words = np.flatnonzero(mark_user_words(self.lexicon) & (self.rows >= 0)).tolist()
        return {self.lexicon.words[word]: int(self.rows[word]) for word in words}

    @cached_property
    def sense_ranges(self) -> tuple[Ints, Ints]:
        """Start and stop indices (rows,) of each row's sense vectors, which are contiguous."""
        starts, stops = np.zeros((2, len(self.input_rows)), np.int32)
        first_indices = np.flatnonzero(mark_run_starts(self.sense_rows))
        starts[self.sense_rows[first_indices]] = first_indices
        stops[self.sense_rows[first_indices]] = np.concatenate(
            [first_indices[1:], [len(self.senses)]]
        )[: len(first_indices)]
        return starts, stops

    @cached_property
    def sense_counts(self) -> Floats:
        """Smoothed corpus count (senses,) of each sense. Without counts, the rank decides."""
        return self.lexicon.smoothed_counts[self.senses]

    @cached_property
    def priors(self) -> Floats:
        """Prior probability (senses,) of each sense of its word."""
        return as_float32(
            self.sense_counts / np.bincount(self.sense_rows, self.sense_counts)[self.sense_rows]
        )

    def get_sense_range(self, row: int) -> range:
        starts, stops = self.sense_ranges
        return range(starts[row], stops[row])

    def get_input_directions(self, rows: Ints) -> Floats:
        """Return float32 unit input vectors (n, d), or zeros for rows without one."""
        return normalize_rows(self.get_input_codes(rows))

    def compute_input_cosine(self, first: int, second: int) -> float:
        return float(np.dot(*self.get_input_directions(np.array([first, second]))))

    def get_input_codes(self, rows: Ints) -> NDArray[np.int16]:
        indices = self.input_rows[rows]
        codes = self.input_codes[indices]
        codes[indices < 0] = 0
        return codes

    def transform_vectors(self, vectors: Floats) -> Floats:
        """Map `vectors` (n, d) from the input space to the fitted one, preserving their norms."""
        if self.affine_map is None:
            return vectors
        norms = compute_norms(vectors)
        return set_norms(self.affine_map.apply(vectors, norms), norms)

    def normalize_senses(self) -> "FitResult":
        """Return a copy whose sense vectors have unit norm."""
        return replace(self, sense_vectors=normalize_rows(self.sense_vectors))

    def remap_rows(self, old_rows: Ints) -> "FitResult":
        """Return the fit of a table whose rows were `old_rows`, where -1 marks a new vector."""
        row_count = len(self.input_rows)
        retained_rows = np.flatnonzero(old_rows >= 0)
        new_rows = np.concatenate([retained_rows, [-1]])[
            build_index_map(old_rows[retained_rows], row_count)
        ].astype(np.int32)
        is_retained = build_membership_mask(old_rows, row_count)[self.sense_rows]
        selected = slice(None) if is_retained.all() else is_retained
        return replace(
            self,
            rows=new_rows[self.rows],
            senses=self.senses[selected],
            key_prefixes=self.key_prefixes[selected],
            sense_vectors=self.sense_vectors[selected],
            input_rows=np.concatenate([self.input_rows, [-1]])[old_rows].astype(np.int32),
        )

    def validate(self, rows: int, dimension: int) -> None:
        """Raise ValueError unless every index is in range: the kernels check no bounds."""
        senses, links, words = self.lexicon.senses, self.lexicon.links, len(self.lexicon.words)
        ranges = [
            (self.rows, words, -1, rows),
            (self.senses, len(self.key_prefixes), 0, len(senses)),
            (senses.head, len(senses), 0, words),
            (senses.pos, len(senses), 0, len(PARTS_OF_SPEECH)),
            (links.sense, len(links), 0, len(senses)),
            (links.term, len(links), 0, words),
            (links.target, len(links), -1, len(senses)),
            (links.relation, len(links), 0, len(Relation)),
        ]
        for values, count, minimum, end in ranges:
            if values.shape != (count,) or (
                count and not minimum <= values.min() <= values.max() < end
            ):
                raise ValueError("an index is out of range")
        shapes: list[tuple[NDArray[Any], tuple[int, ...]]] = [
            (self.input_codes, (rows, dimension)),
            (self.sense_vectors, (len(self.key_prefixes), dimension)),
        ]
        if self.affine_map:
            shapes.append((self.affine_map.offset, (dimension,)))
            if self.affine_map.matrix is not None:
                shapes.append((self.affine_map.matrix, (dimension, dimension)))
        if self.subwords:
            shapes.append((self.subwords.vectors, (len(self.subwords.vectors) or 1, dimension)))
        if any(array.shape != shape for array, shape in shapes):
            raise ValueError("an array has the wrong shape")
