"""A table stored as one array per column."""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from retrofit.numeric.arrays import Ints, Mask


@dataclass(frozen=True)
class Columns:
    """Base of dataclasses whose fields are 1-D arrays of equal length."""

    def get_columns(self) -> dict[str, NDArray[Any]]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __len__(self) -> int:
        return len(next(iter(self.get_columns().values())))

    def __getitem__(self, selection: Ints | Mask | slice) -> Self:
        if isinstance(selection, np.ndarray) and selection.dtype == bool:
            selection = np.flatnonzero(selection)  # Scan the mask once for all columns.
        columns = self.get_columns()
        return type(self)(**{name: column[selection] for name, column in columns.items()})

    def __add__(self, other: Self) -> Self:
        column_pairs = zip(self.get_columns().values(), other.get_columns().values(), strict=True)
        return type(self)(*map(np.concatenate, column_pairs))
