"""Parses the rows of a text table: a key, which may contain spaces, and then numbers.

A block of rows is rewritten as one JSON array, because simdjson parses numbers several times
faster than NumPy.
"""

import re
from itertools import takewhile
from typing import Any

import numpy as np

from retrofit.numeric.arrays import Floats
from retrofit.numeric.row_operations import as_float32

_NUMBER = re.compile(rb"[-+]?(?:(?:\d+(?:[.,]\d*)?|\.\d+)(?:e[-+]?\d+)?|nan|inf(?:inity)?)", re.I)
_TO_JSON = bytes.maketrans(b" ,[]", b",???")  # Commas and brackets in the input must not parse.
_TRUNCATED_KEY_BYTES = 48  # word2vec truncates keys at 50+ bytes, even inside a character.
_KEY_NUMBER = re.compile(rb"0*[1-9]\d*(\.\d+)?")  # As in "route 66" and "web 2.0".


class RowError(Exception):
    """An invalid row. The arguments are the message and the line."""


def is_number(field: bytes) -> bool:
    return _NUMBER.fullmatch(field) is not None


def count_decimals(number: bytes) -> int:
    """The number of characters after the decimal point, including any exponent."""
    return len(number.partition(b".")[2])


def count_trailing_numbers(line: bytes) -> int:
    """How many fields at the end of a line are numbers, not counting its first field."""
    return sum(1 for _ in takewhile(_NUMBER.fullmatch, reversed(line.split()[1:])))


def parse_lines(
    lines: list[bytes], dimension: int, is_declared: bool, parser: Any
) -> tuple[list[str], Floats]:
    """The keys and the (len(lines), dimension) float32 values of non-blank, right-stripped lines.

    `is_declared` says whether a header states `dimension`. `parser` is a simdjson parser.
    """
    rows = [line.partition(b" ")[::2] for line in lines]
    if all(key and values.count(b" ") == dimension - 1 for key, values in rows):
        try:
            return _parse_as_json(rows, dimension, parser)
        except (ValueError, TypeError, RuntimeError):
            pass  # A non-JSON number such as .5, or an error: the slow path reports its line.
    rows = [_split_line(line, dimension, is_declared) for line in lines]
    value_lines = [values for _, values in rows]
    try:
        values = np.loadtxt(value_lines, comments=None, ndmin=2, encoding="ascii")
    except ValueError:
        raise _create_number_error(lines, rows) from None
    if values.shape != (len(lines), dimension):  # NumPy also splits at the separators 0x1C-0x1F.
        raise _create_number_error(lines, rows)
    keys = [_decode_key(key, line) for (key, _), line in zip(rows, lines, strict=True)]
    return keys, as_float32(values)


def _parse_as_json(rows: list[Any], dimension: int, parser: Any) -> tuple[list[str], Floats]:
    keys = [key.decode() for key, _ in rows]
    numbers = b" ".join([values for _, values in rows]).translate(_TO_JSON)
    if "\t" in "".join(keys):
        raise ValueError("a tab ends the key, so the spaces were miscounted")
    doubles = parser.parse(b"[%b]" % numbers).as_buffer(of_type="d") if rows else b""
    return keys, as_float32(np.frombuffer(doubles)).reshape(len(rows), dimension)


def _split_line(line: bytes, dimension: int, is_declared: bool) -> tuple[bytes, bytes]:
    """A line's key, which may contain spaces, and its last `dimension` fields."""
    key, *fields = line.rsplit(None, dimension)
    if len(fields) == dimension - 1 and line[:1].isspace() and _NUMBER.fullmatch(key.strip()):
        return line[: len(line) - len(line.lstrip()) - 1], line  # The key is itself whitespace.
    if len(fields) < dimension:
        raise _create_length_error(line, dimension)
    if extra_fields := key.split()[1:]:
        if not _NUMBER.fullmatch(fields[0]):
            raise _create_length_error(line, dimension)
        if b"\t" in key.strip():
            raise RowError(
                f"{format_excerpt(key)} precedes the last {dimension} values, but a key cannot "
                "contain a tab. Remove the surplus column.",
                line,
            )
        ends_at_tab = line.startswith(b"\t", len(key))
        if not ends_at_tab and not _is_key_suffix(extra_fields, fields, is_declared):
            raise RowError(
                f"{format_excerpt(line.split()[0])} has "
                f"{sum(map(is_number, extra_fields + fields))} values, but the table has "
                f"{dimension}. Repair or remove the row. If {format_excerpt(key)} is its key, "
                "put a tab after the key.",
                line,
            )
    return key.strip(), b" ".join(fields)


def _is_key_suffix(extra_fields: list[bytes], values: list[bytes], is_declared: bool) -> bool:
    """Whether the fields between a row's first field and its `values` are part of the key.

    The alternatives are a row with surplus values, and two rows on one line.
    """
    if sum(is_number(field) and not field.isdigit() for field in extra_fields) > 1:
        return False
    *leading_fields, last_field = extra_fields
    if not is_number(last_field):
        return True
    if not _KEY_NUMBER.fullmatch(last_field) or any(map(is_number, leading_fields[-1:])):
        return False
    if last_field.isdigit():
        return is_declared or any(map(count_decimals, values))
    return is_declared and count_decimals(last_field) < min(map(count_decimals, values))


def _create_length_error(line: bytes, dimension: int) -> RowError:
    """The error for a row with fewer than `dimension` numbers at its end."""
    key, *fields = line.split()
    for field in fields:
        if re.search(rb"\d", field) and not is_number(field):
            return _create_field_error(field, key, line)
    return RowError(
        f"{format_excerpt(key)} has {count_trailing_numbers(line)} values, but the table has "
        f"{dimension}. Repair or remove the row.",
        line,
    )


def _create_number_error(lines: list[bytes], rows: list[tuple[bytes, bytes]]) -> RowError:
    for line, (key, values) in zip(lines, rows, strict=True):
        for field in values.split():
            if not is_number(field):
                return _create_field_error(field, key, line)
            if b"," in field:
                message = f"{format_excerpt(field)} has a decimal comma. Use decimal points."
                return RowError(message, line)
    return RowError("this row or a later one contains a non-numeric value.", lines[0])


def _create_field_error(field: bytes, key: bytes, line: bytes) -> RowError:
    return RowError(
        f"{format_excerpt(field)}, in {format_excerpt(key)}, is not a number. "
        "Each line needs a word, then space-separated numbers.",
        line,
    )


def _decode_key(key: bytes, line: bytes) -> str:
    try:
        return key.decode(
            "utf-8", "backslashreplace" if len(key) >= _TRUNCATED_KEY_BYTES else "strict"
        )
    except UnicodeDecodeError:
        message = (
            f"{format_excerpt(key)} is not UTF-8. "
            "Specify the file's encoding with encoding= (--encoding)."
        )
        raise RowError(message, line) from None


def format_excerpt(text: bytes) -> str:
    return repr(text[:40].decode(errors="replace"))
