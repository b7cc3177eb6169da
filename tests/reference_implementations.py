"""NumPy versions of the Cython kernels: expected values for tests, and benchmark baselines."""

import numpy as np


def sigmoid(x):
    return 0.5 + 0.5 * np.tanh(0.5 * x)


def get_column_indices(matrix, row):
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]].tolist()


def train_negative_sampling(
    rows, theta, synonyms, targets, sense_order, sum_synonyms, epochs, learning_rate=1.0
):
    """Update `rows` (n, d) and `theta` (m, d) in place, one pair at a time."""

    def update_targets(x, target_indices, rate):
        input_update = np.zeros_like(x)
        for index, target in enumerate(target_indices):
            gradient = rate * ((index == 0) - float(sigmoid(x @ theta[target])))
            input_update += gradient * theta[target]
            theta[target] += gradient * x
        return input_update

    senses = [
        (get_column_indices(synonyms, sense), get_column_indices(targets, sense))
        for sense in sense_order
    ]
    for epoch in range(epochs):
        for words, target_indices in senses:
            rate = learning_rate * max((1 - epoch / epochs) / len(words), 1e-5)
            if sum_synonyms:
                input_update = update_targets(rows[words].sum(axis=0), target_indices, rate)
            for word in words:
                if not sum_synonyms:
                    input_update = update_targets(rows[word], target_indices, rate)
                rows[word] += input_update


def relax_rows(
    weights, initial_rows, inertia, steepness, attraction_margin, repulsion_margin, epochs
):
    """`weights` is a dense matrix (n, n), and `initial_rows` has shape (n, d)."""
    rows = initial_rows
    for _ in range(epochs):
        cosines = rows @ rows.T
        violations = np.where(weights > 0, attraction_margin - cosines, cosines - repulsion_margin)
        rows = initial_rows + inertia * rows + (weights * sigmoid(steepness * violations)) @ rows
        rows = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    return rows


def average_neighbours(weights, initial_rows, anchor_weights, epochs):
    """`weights` is a dense or scipy.sparse matrix (n, n), and `initial_rows` has shape (n, d)."""
    rows, anchors = initial_rows, anchor_weights[:, None] * initial_rows
    for _ in range(epochs):
        rows = weights @ rows
        rows += anchors
    return rows


def cluster_vectors(vectors, link_count, node_order):
    """Return the Chinese Whispers labels (n,) of `vectors` (n, d)."""
    unit_rows = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines = np.maximum(unit_rows @ unit_rows.T, 0)
    np.fill_diagonal(cosines, 0)
    weights = cosines * ((-cosines).argsort(axis=1).argsort(axis=1) < link_count)
    weights = weights + weights.T
    labels = np.arange(len(vectors))
    for _ in range(20):
        for node in node_order:
            votes = np.bincount(labels, weights[node], len(labels))
            if votes.max() > votes[labels[node]]:
                labels[node] = votes.argmax()
    return labels
