"""The .npy table of nearest neighbours."""

import numpy as np

import retrofit


def test_each_row_starts_with_its_index_despite_duplicate_vectors(table, tmp_path):
    for word in "cold", "icy", "car", "cars", "bank":
        table[word] = table["the"]
    retrofit.export(table, tmp_path / "nn.npy", neighbours=3)
    neighbours = np.load(tmp_path / "nn.npy")
    assert neighbours[:, 0].tolist() == list(range(len(table)))
    assert not (neighbours[:, 1:] == neighbours[:, :1]).any()
    nearest = [table.index_to_key[row] for row in neighbours[table.key_to_index["hot"], 1:]]
    assert nearest == [word for word, _ in table.most_similar("hot", topn=3)]
