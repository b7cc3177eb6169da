"""Formats text for a terminal."""

import re
from collections.abc import Iterable, Sequence

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def escape_control_characters(text: object) -> str:
    """Escape control characters, so that a key cannot inject terminal escape sequences."""
    return _CONTROL_CHARACTERS.sub(lambda match: repr(match[0])[1:-1], str(text))


def format_table(rows: Iterable[Sequence[object]]) -> str:
    """Format rows of cells as lines with left-aligned columns."""
    cells = [list(map(escape_control_characters, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
