"""A sparse matrix in the layout of the BLAS kernels."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from retrofit import _inner
from retrofit.numeric.arrays import Floats, Ints, build_indptr
from retrofit.numeric.parallel import run_blocks
from retrofit.numeric.row_operations import as_float32


@dataclass(frozen=True)
class CsrMatrix:
    """A compressed sparse row matrix (n, m). Unlike SciPy's, it preserves duplicate entries."""

    indptr: Ints  # int64 (n + 1,)
    indices: Ints  # int32 (nnz,)
    data: Floats  # float32 (nnz,)

    @staticmethod
    def from_coo(
        row_indices: Ints, column_indices: Ints, data: NDArray[Any] | float, row_count: int
    ) -> "CsrMatrix":
        """Build from coordinates (nnz,) and `data` (nnz,) or a scalar, in stable row order."""
        order = np.argsort(row_indices, kind="stable")
        return CsrMatrix(
            build_indptr(row_indices, row_count),
            column_indices[order].astype(np.int32),
            np.broadcast_to(data, order.shape)[order].astype(np.float32),
        )

    @staticmethod
    def from_scipy(matrix: Any) -> "CsrMatrix":
        indices = matrix.indices.astype(np.int32, copy=False)
        return CsrMatrix(matrix.indptr.astype(np.int64), indices, as_float32(matrix.data))

    def __len__(self) -> int:
        return len(self.indptr) - 1

    def add_weighted_rows(
        self, out: Floats, source: Floats, block: slice, *gate_arguments: Any
    ) -> Floats:
        """Add self[block] @ `source` (m, d) to `out` (block size, d), and return `out`.

        `gate_arguments` are the optional arguments of `_inner.add_weighted_rows`.
        """
        indptr = self.indptr[block.start : block.stop + 1]
        _inner.add_weighted_rows(out, source, indptr, self.indices, self.data, *gate_arguments)
        return out

    def multiply(self, source: Floats, accumulator: Floats | None = None) -> Floats:
        """Return self @ `source` (m, d) as float32 (n, d), added in place to any `accumulator`."""
        shape = len(self), source.shape[1]
        out = np.zeros(shape, np.float32) if accumulator is None else accumulator
        run_blocks(lambda block: self.add_weighted_rows(out[block], source, block), len(self))
        return out
