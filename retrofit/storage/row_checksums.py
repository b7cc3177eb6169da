"""Verifies the memory-mapped matrices of a native file on first use, not when it is opened."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from retrofit.errors import RetrofitError
from retrofit.model.fit_result import FitResult
from retrofit.model.subwords import SubwordVectors
from retrofit.model.table import EmbeddingTable
from retrofit.numeric.parallel import run_blocks
from retrofit.utils.lazy_attributes import LazyAttribute


def compute_row_checksums(matrix: NDArray[Any]) -> NDArray[np.uint64]:
    """(row_count,) uint64: the sum of each row's elements, reinterpreted as unsigned integers.

    The sum cannot overflow, so it changes with any one element, and is 0 only for a row of zeros.
    """
    integers = matrix.view(f"<u{matrix.itemsize}")
    checksums = np.empty(len(matrix), np.uint64)
    run_blocks(lambda block: integers[block].sum(1, np.uint64, checksums[block]), len(matrix))
    return checksums


class UnverifiedMatrix:
    """A (row_count, dimension) matrix whose rows are returned only after verification.

    A version 1 file has no `checksums`, so its rows are only checked to be finite.
    """

    def __init__(
        self,
        matrix: NDArray[Any],
        checksums: NDArray[np.uint64] | None,
        create_error: Callable[[int], RetrofitError],
    ) -> None:
        if matrix.ndim != 2 or (checksums is not None and checksums.shape != matrix.shape[:1]):
            raise ValueError("the row checksums do not match the shape of their tensor")
        self.shape = matrix.shape
        self._matrix, self._checksums, self._create_error = matrix, checksums, create_error
        self._is_verified = bytearray(len(matrix))

    def __call__(self) -> NDArray[Any]:
        """Verify every row, and return the matrix."""
        run_blocks(self._verify_block, len(self._matrix))
        return self._matrix

    def get_row(self, row: int) -> NDArray[Any]:
        if not self._is_verified[row]:
            self._verify_block(slice(row, row + 1))
        return self._matrix[row]

    def _verify_block(self, block: slice) -> None:
        if 0 not in self._is_verified[block]:
            return
        if self._checksums is None:
            is_valid = np.isfinite(self._matrix[block]).all(axis=1)
        else:
            is_valid = compute_row_checksums(self._matrix[block]) == self._checksums[block]
        if not is_valid.all():
            raise self._create_error(block.start + int(is_valid.argmin()))
        self._is_verified[block] = is_valid.tobytes()


class LazyEmbeddingTable(EmbeddingTable):
    vectors: Any = LazyAttribute()


class LazySubwordVectors(SubwordVectors):
    vectors: Any = LazyAttribute()


class LazyFitResult(FitResult):
    sense_vectors: Any = LazyAttribute()
    input_codes: Any = LazyAttribute()
