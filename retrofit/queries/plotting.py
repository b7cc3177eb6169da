"""A radial plot: the word is at the origin, and each term's radius is its cosine distance.

Each sense has a sector and each term an angle, so labels never overlap and distances are exact.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from retrofit.errors import RetrofitError, create_choice_error, require_extra
from retrofit.lexicon.schema import Relation
from retrofit.model.fit_result import FitResult
from retrofit.numeric.arrays import Floats
from retrofit.numeric.row_operations import normalize_rows
from retrofit.utils.files import open_output
from retrofit.utils.formatting import escape_control_characters

_IMAGE_SUFFIXES = (".png", ".svg")
_MAX_WORDS = 12
_MAX_POINTS_PER_SENSE = {"term": 4, "antonym": 2}
_MAX_LABEL_LENGTH = 22
_MAX_RADIUS = 1.6  # in units of 1 - cosine
_SENSE_COLOURS = ("#0072b2", "#009e73", "#b8860b", "#7b52ab", "#2a9fd6", "#555555")
_ANTONYM_COLOUR = "#d1392b"
_MARKERS = {"sense": "D", "term": "o", "antonym": "X"}
_LEGEND = "★ the word   ◆ sense   ● its terms   ✖ antonyms   rings: cosine to the word"


class _Point(NamedTuple):
    label: str
    kind: str  # a key of _MARKERS
    colour: str
    input_cosine: float | None  # with the word; None for a sense
    fitted_cosine: float


def plot_words(
    fit: FitResult, vectors: Floats, word_rows: dict[str, int], path: Path | None, show_input: bool
) -> Any:
    """A Figure with a subplot for each word, or two if `show_input`. Saved to `path`, if any."""
    if path is not None and path.suffix.lower() not in _IMAGE_SUFFIXES:
        raise create_choice_error("image suffix", path.suffix, _IMAGE_SUFFIXES)
    if not 1 <= len(word_rows) <= _MAX_WORDS:
        raise RetrofitError(f"words must have 1 to {_MAX_WORDS} entries, not {len(word_rows)}.")
    with require_extra("plot"):
        from matplotlib.figure import Figure
    stages = ("before", "after") if show_input else ("after",)
    column_count = 2 if show_input else min(len(word_rows), 3)
    row_count = -(-len(word_rows) * len(stages) // column_count)
    figure = Figure(figsize=(6.4 * column_count, 6.6 * row_count), dpi=100)
    figure.subplots_adjust(0, 0, 1, 1, 0, 0)
    for word, row in word_rows.items():
        points = _collect_points(fit, vectors, row)
        if not points:
            raise RetrofitError(f"{word!r} has no senses to plot. Choose a word of the lexicon.")
        for stage in stages:
            axes = figure.add_subplot(row_count, column_count, len(figure.axes) + 1)
            _draw_subplot(axes, points, stage, f"{word}: {stage}" if show_input else word)
    if path is not None:
        with open_output(path) as stream:
            figure.savefig(stream, format=path.suffix.lower()[1:])
    return figure


def _collect_points(fit: FitResult, vectors: Floats, row: int) -> list[_Point]:
    """The most frequent senses of the word at `row`, each followed by its first terms."""
    lexicon, direction = fit.lexicon, normalize_rows(vectors[row])
    senses_by_prior = sorted(fit.get_sense_range(row), key=lambda sense: -fit.priors[sense])
    senses = sorted(senses_by_prior[: len(_SENSE_COLOURS)])
    points, excluded_rows = [], {row, -1}
    for sense, sense_colour in zip(senses, _SENSE_COLOURS, strict=False):
        cosine = float(normalize_rows(fit.sense_vectors[sense]) @ direction)
        points.append(_Point(fit.sense_keys[sense], "sense", sense_colour, None, cosine))
        remaining_counts = dict(_MAX_POINTS_PER_SENSE)
        for relation, terms in lexicon.get_terms(fit.senses[sense]).items():
            kind = "term" if relation < Relation.ANTONYM else "antonym"
            colour = sense_colour if kind == "term" else _ANTONYM_COLOUR
            for term in terms:
                term_row = int(fit.rows[lexicon.word_index[term]])
                if remaining_counts[kind] and term_row not in excluded_rows:
                    remaining_counts[kind] -= 1
                    excluded_rows.add(term_row)
                    input_cosine = fit.compute_input_cosine(row, term_row)
                    fitted_cosine = float(normalize_rows(vectors[term_row]) @ direction)
                    points.append(_Point(term, kind, colour, input_cosine, fitted_cosine))
    return points


def _draw_subplot(axes: Any, points: Sequence[_Point], stage: str, title: str) -> None:
    axes.set(xlim=(-3, 3), ylim=(-3.05, 3.15), aspect="equal")
    axes.axis("off")
    circle = np.linspace(0, 2 * np.pi, 200)
    for tick in 0.5, 0, -0.5:
        axes.plot((1 - tick) * np.sin(circle), (1 - tick) * np.cos(circle), c="0.8", lw=0.8)
        _draw_text(axes, 0, 1.07 - tick, f"{tick:g}", ha="center", size=8, color="0.45")
    # The tick labels occupy the top, and a gap precedes each sense.
    offsets = np.cumsum([1.6 if point.kind == "sense" else 1 for point in points])
    angles = 2 * np.pi * (offsets - 0.6) / (offsets[-1] + 0.4)
    for point, angle in zip(points, angles, strict=True):
        cosine = point.input_cosine if stage == "before" else point.fitted_cosine
        if cosine is not None:
            _draw_point(axes, point, angle, min(1 - cosine, _MAX_RADIUS))
    axes.plot(0, 0, "*", c="black", ms=13)
    _draw_text(axes, -2.85, 2.9, title, size=15, weight="bold")
    axes.text(0, -2.95, _LEGEND, ha="center", size=9, color="0.35")


def _draw_point(axes: Any, point: _Point, angle: float, radius: float) -> None:
    """Draw the marker, a label at `_MAX_RADIUS`, and a leader line between them."""
    x, y = np.sin(angle), np.cos(angle)
    radii = np.array([radius, _MAX_RADIUS])
    axes.plot(radii * x, radii * y, c=point.colour, lw=0.6, alpha=0.4)
    marker = _MARKERS[point.kind]
    axes.plot(radius * x, radius * y, marker, c=point.colour, ms=8, mec="white", mew=0.5)
    _draw_text(
        axes,
        1.04 * _MAX_RADIUS * x,
        1.04 * _MAX_RADIUS * y,
        point.label,
        color=point.colour,
        size=11,
        weight="bold" if point.kind == "sense" else "normal",
        rotation=(90 if x > 0 else 270) - np.degrees(angle),
        rotation_mode="anchor",
        ha="left" if x > 0 else "right",
    )


def _draw_text(axes: Any, x: float, y: float, text: str, **style: Any) -> None:
    """Draw `text` literally, so that matplotlib does not parse a key as TeX."""
    if len(text) > _MAX_LABEL_LENGTH:
        text = text[: _MAX_LABEL_LENGTH - 1] + "…"
    label = escape_control_characters(text)
    axes.text(x, y, label, parse_math=False, usetex=False, va="center", **style)
