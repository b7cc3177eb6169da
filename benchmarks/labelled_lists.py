"""Scores on the model-labelled lists in data/. Odd rows are for tuning, even rows for reports."""

from pathlib import Path

import numpy as np

from retrofit.numeric.nearest_neighbours import NearestNeighbourIndex
from retrofit.numeric.row_operations import normalize_rows

DATA_DIRECTORY = Path(__file__).with_name("data")
TUNING_ROWS, REPORT_ROWS, ALL_ROWS = slice(0, None, 2), slice(1, None, 2), slice(None)


def read_list(name, rows=ALL_ROWS):
    lines = (DATA_DIRECTORY / f"{name}.tsv").read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines[1:][rows]]


def select_covered(model, records):
    return [words for words in records if all(word in model for word in words)]


def compute_cosines(model, pairs):
    return np.array([model.similarity(*pair) for pair in select_covered(model, pairs)])


def compute_modern_margins(model, rows):
    """Return each word's cosine to its modern meaning, less that to its dated one."""
    records = select_covered(model, read_list("modern-meanings", rows))
    return np.array(
        [model.similarity(w, new) - model.similarity(w, old) for w, new, old in records]
    )


def score_analogies(model, questions):
    """Return whether 3CosAdd answers each (a, b, c, d) among the first 60,000 lower-case words.

    Questions with another word are left out.
    """
    words = [word for word in model.index_to_key if word.islower()][:60_000]
    vectors, index = normalize_rows(model[words]), {word: row for row, word in enumerate(words)}
    rows = np.array([[index.get(word, -1) for word in question] for question in questions])
    a, b, c, d = rows[(rows >= 0).all(axis=1)].T
    nearest, _ = NearestNeighbourIndex(vectors).search(vectors[b] - vectors[a] + vectors[c], 4)
    is_new = (nearest[:, :, None] != np.c_[a, b, c][:, None]).all(axis=2)
    return nearest[np.arange(len(d)), is_new.argmax(axis=1)] == d
