"""The affine map from the input space to the fitted space."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from retrofit import _inner
from retrofit.numeric.arrays import Floats
from retrofit.numeric.parallel import run_blocks

_MAX_DIMENSIONS_PER_ROW = 4


@dataclass(frozen=True)
class AffineMap:
    """x -> normalize(normalize(x) @ matrix + offset)"""

    matrix: Floats | None  # (d, d), or None for the identity
    offset: Floats  # (d,)

    @staticmethod
    def create_identity(dimension: int) -> "AffineMap":
        return AffineMap(None, np.zeros(dimension, np.float32))

    @staticmethod
    def can_estimate(row_count: int, dimension: int) -> bool:
        """Whether a table justifies a (d, d) matrix. This keeps costs linear in its size."""
        return _MAX_DIMENSIONS_PER_ROW * row_count >= dimension

    @staticmethod
    def from_covariance(
        mean: Floats, covariance: NDArray[Any], power: Any, variance_floor: float = 0
    ) -> "AffineMap":
        """Return the whitening x -> (x - mean) @ (covariance + variance_floor I) ** -power."""
        eigenvalues, eigenvectors = np.linalg.eigh(covariance)
        scaled = eigenvectors * (eigenvalues + variance_floor) ** -power
        matrix = (scaled @ eigenvectors.T).astype(np.float32)
        return AffineMap(matrix, -mean @ matrix)

    def apply(self, rows: Floats, norms: Floats | None = None, out: Floats | None = None) -> Floats:
        """Map float32 `rows` (n, d), whose `norms` (n,) default to 1, to unit vectors (n, d)."""
        mapped = np.empty(rows.shape, np.float32) if out is None else out
        if self.matrix is None:
            mapped[:] = rows
        else:
            np.matmul(rows, self.matrix, out=mapped)
        # Scaling the offset is equivalent to normalising `rows`, and needs no copy of them.
        scales = np.ones(len(rows), np.float32) if norms is None else norms
        _inner.add_outer_product(mapped, scales, self.offset)
        _inner.set_norms(mapped)
        return mapped

    def apply_in_place(self, rows: Floats, norms: Floats | None = None) -> Floats:
        """Overwrite `rows` (n, d) with the result of `apply`, in parallel, and return them."""

        def process_block(block: slice) -> None:
            rows[block] = self.apply(rows[block], None if norms is None else norms[block])

        run_blocks(process_block, len(rows), 1024)
        return rows
