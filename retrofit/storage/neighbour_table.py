"""TextAttack's nn.npy: for each row, its index and then the indices of its nearest neighbours."""

from pathlib import Path

import numpy as np

from retrofit.model.table import EmbeddingTable
from retrofit.numeric.nearest_neighbours import NearestNeighbourIndex, drop_self_matches
from retrofit.storage.options import WriteOptions
from retrofit.utils.files import open_output


def write(table: EmbeddingTable, path: Path, options: WriteOptions) -> None:
    neighbour_indices, _ = NearestNeighbourIndex(table.vectors).search(
        table.vectors, options.neighbours + 1
    )
    row_indices = np.arange(len(neighbour_indices), dtype=np.int32)
    with open_output(path) as stream:
        np.save(
            stream,
            np.column_stack([row_indices, drop_self_matches(neighbour_indices, row_indices)]),
        )
