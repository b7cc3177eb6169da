"""The input and result types of every method."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from retrofit.errors import RetrofitError
from retrofit.lexicon.base import BaseLexicon
from retrofit.model.alignment import Alignment
from retrofit.model.table import EmbeddingTable
from retrofit.numeric.affine_map import AffineMap
from retrofit.numeric.arrays import Floats, Ints
from retrofit.numeric.parallel import get_worker_count, run_blocks
from retrofit.numeric.row_operations import gather_rows, set_norms

_VALUES_PER_PAGE = 1024
_MAX_PREFAULT_VALUES = 200_000_000  # 800 MB. More would raise the peak memory of a large fit.


@dataclass(frozen=True)
class MethodInput:
    source: Floats  # (n, d) input vectors. Read-only, except through `output`.
    output: Floats  # (n, d) result buffer. It aliases `source` if the input was converted.
    norms: Floats  # (n,) norms of the input vectors.
    alignment: Alignment
    rng: np.random.Generator

    @staticmethod
    def prepare(
        table: EmbeddingTable, lexicon: BaseLexicon, seed: int = 0, pattern: str | None = None
    ) -> "MethodInput":
        """Align `lexicon` with `table`, and convert the vectors to C-contiguous float32."""
        norms = table.compute_finite_norms()
        source, output = table.vectors, np.empty(table.vectors.shape, np.float32)
        with ThreadPoolExecutor(1) as executor:
            # Alignment is single-threaded, so a second thread prefaults the pages of `output`.
            if get_worker_count() > 1:
                executor.submit(
                    np.copyto, output.ravel()[:_MAX_PREFAULT_VALUES:_VALUES_PER_PAGE], 0
                )
            alignment = Alignment(table, lexicon, pattern)
        if source.dtype != np.float32 or not source.flags.c_contiguous:
            source = _copy_rows(source, output)
        return MethodInput(source, output, norms, alignment, np.random.default_rng(seed))

    @cached_property
    def inverse_norms(self) -> Floats:
        """1 / norms as float32 (n,), with 0 where a norm is zero or subnormal."""
        is_invertible = self.norms >= np.finfo(np.float32).tiny
        return np.divide(1, self.norms, out=np.zeros_like(self.norms), where=is_invertible)

    def get_unit_rows(self, rows: Ints) -> Floats:
        """Return a normalised float32 copy (k, d) of the input vectors at `rows` (k,)."""
        return set_norms(gather_rows(self.source, rows))

    def get_sample(self) -> Floats:
        """Return up to 2,000 evenly spaced input vectors (k, d), normalised."""
        return self.get_unit_rows(np.arange(0, len(self.source), len(self.source) // 2000 + 1))

    def copy_to_output(self, rows: Ints | None = None, vectors: Floats | None = None) -> Floats:
        """Copy the input to `output`, set its `rows` (k,) to `vectors` (k, d), and return it."""
        if self.source is not self.output:
            _copy_rows(self.source, self.output)
        if rows is not None:
            self.output[rows] = vectors
        return self.output


def _copy_rows(rows: NDArray[Any], out: Floats) -> Floats:
    run_blocks(lambda block: np.copyto(out[block], rows[block]), len(out), 8192)
    return out


@dataclass(frozen=True)
class MethodResult:
    vectors: Floats  # (n, d), in the row order of the input.
    links: Ints  # Indices of the links that the method used.
    senses: Ints  # (s,) ascending indices of the aligned senses that have a vector.
    sense_vectors: Floats  # (s, d)
    word_is_sense: bool = False  # Whether MaxSim and AveSim include the word vector.
    affine_map: AffineMap | None = None
    new_words: dict[int, Floats] = field(default_factory=dict)  # Rows to append, by word index.
    notes: dict[str, int] = field(default_factory=dict)  # Counts of skipped items, by reason.


def require_links(links: Ints, description: str) -> Ints:
    """Return `links`. Raise RetrofitError if it is empty, because the fit would change nothing."""
    if not len(links):
        raise RetrofitError(
            f"The lexicon has no {description} that this method can use. "
            "Add links between words of the table, or change method= or its options."
        )
    return links
