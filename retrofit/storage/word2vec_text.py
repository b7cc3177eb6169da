"""Text tables: word2vec and fastText with a header, GloVe without.

Rows are written through orjson, which prints numbers several times faster than NumPy.
"""

import codecs
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate, chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import simdjson

from retrofit.errors import RetrofitError
from retrofit.model.keys import Key, encode_keys
from retrofit.model.table import EmbeddingTable
from retrofit.numeric.parallel import map_blocks
from retrofit.numeric.row_operations import as_float32
from retrofit.storage import word2vec_common
from retrofit.storage.limits import MAX_LINE_BYTES, MAX_ROWS, validate_shape
from retrofit.storage.options import ReadOptions, WriteOptions
from retrofit.storage.text_rows import (
    RowError,
    count_decimals,
    count_trailing_numbers,
    format_excerpt,
    is_number,
    parse_lines,
)
from retrofit.utils.files import open_input, open_output
from retrofit.utils.progress import track_progress

_CHUNK_BYTES = 1 << 20
_DIMENSION_SAMPLE_LINES = 30
_MIN_FIXED_FORMAT_VALUES = 16  # Fewer values could have equally many decimals by chance.
_SHORT_LINE_BYTES = 32
_FROM_JSON = bytes.maketrans(b",", b" ")
# The one float32 whose shortest digits round wrongly for readers that go through float64.
_DOUBLE_ROUNDING_VALUE = np.uint32(0x15AE43FD).view(np.float32)


def matches_format(path: Path, prefix: bytes) -> bool:
    return b"\0" not in prefix or any(map(count_trailing_numbers, prefix.splitlines()[:2]))


def read(path: Path, options: ReadOptions) -> EmbeddingTable:
    with _open_chunks(path, options) as chunks:
        prefix = next(filter(bytes.strip, chunks), b"").removeprefix(codecs.BOM_UTF8)
        header = word2vec_common.parse_header(prefix, path)
        declared_count, dimension, header_length = header or (0, _infer_dimension(prefix, path), 0)
        if not header and not options.limit:
            _validate_line_count(prefix, path, options)
        # If every row has surplus numbers, the header is wrong and they do not belong to keys.
        counts = map(count_trailing_numbers, _get_sample_lines(prefix[header_length:]))
        is_declared = bool(header) and dimension in counts
        expected_count = min(declared_count or MAX_ROWS, options.limit or MAX_ROWS)
        stops_early = expected_count == options.limit != declared_count
        vectors = word2vec_common.allocate_buffer(
            path, expected_count if header else 1, dimension, 2 * dimension
        )
        keys: list[Key] = []
        notes = {}
        row_count, line_number = 0, len(prefix[:header_length].splitlines())
        recent_lines: list[bytes] = []
        parser = simdjson.Parser()
        for chunk in track_progress(chain([prefix[header_length:]], chunks), "Reading"):
            lines = chunk.splitlines()
            nonblank_lines = list(filter(None, map(bytes.rstrip, lines)))
            is_unterminated = bool(chunk[-1:].strip())  # Only the last chunk can be.
            if stops_early and len(nonblank_lines) > expected_count - row_count:
                del nonblank_lines[expected_count - row_count :]
                is_unterminated = False
            recent_lines = (recent_lines + nonblank_lines[-8:])[-8:]
            try:
                chunk_keys, values = parse_lines(nonblank_lines, dimension, is_declared, parser)
                if is_unterminated:
                    _validate_last_value(recent_lines, dimension)
                    notes["line ending after the last value (it may be truncated)"] = 1
            except RowError as error:
                message, line = error.args
                line_number += list(map(bytes.rstrip, lines)).index(line) + 1
                if header and is_unterminated and line == nonblank_lines[-1]:
                    message += (
                        f" The header declares {declared_count} rows; "
                        f"{row_count + len(nonblank_lines) - 1} are complete. "
                        "The file may be truncated."
                    )
                raise RetrofitError(f"{path}, line {line_number}: {message}") from None
            row_count += len(chunk_keys)
            line_number += len(lines)
            if row_count <= expected_count:  # Surplus rows are only counted, for the error.
                vectors = word2vec_common.grow_buffer(vectors, row_count, expected_count)
                vectors[len(keys) : row_count] = values
                keys += chunk_keys
            if stops_early and row_count == expected_count:
                break
    if header and row_count != expected_count:
        raise word2vec_common.create_row_count_error(path, declared_count, row_count)
    validate_shape(path, row_count, dimension)
    vectors.resize((row_count, dimension), refcheck=False)
    return EmbeddingTable(keys, vectors, notes=notes)


@contextmanager
def _open_chunks(path: Path, options: ReadOptions) -> Iterator[Iterator[bytes]]:
    with open_input(path) as raw:
        stream = codecs.EncodedFile(raw, "utf-8", options.encoding) if options.encoding else raw
        yield _read_chunks(stream, path)


def _read_chunks(stream: Any, path: Path) -> Iterator[bytes]:
    """Yield UTF-8 chunks that end at a line boundary, and then the unterminated remainder."""
    remainder = b""
    while data := stream.read(_CHUNK_BYTES):
        may_exceed_limit = len(remainder) + len(data) > MAX_LINE_BYTES
        if may_exceed_limit and max(map(len, (remainder + data).splitlines())) > MAX_LINE_BYTES:
            raise RetrofitError(
                f"{path} has a line of over {MAX_LINE_BYTES >> 20} MiB, the limit. "
                "Check that it is a table of vectors."
            )
        if end := data.rfind(b"\n") + 1 or data.rfind(b"\r") + 1:
            yield remainder + memoryview(data)[:end]
            remainder = b""
        remainder += data[end:]
    yield remainder


def _get_sample_lines(chunk: bytes) -> list[bytes]:
    return list(islice(filter(bytes.strip, chunk.splitlines()), _DIMENSION_SAMPLE_LINES))


def _infer_dimension(prefix: bytes, path: Path) -> int:
    """The most common count of values in the first rows of a file without a header."""
    lines = _get_sample_lines(prefix)
    counts = Counter(sorted(filter(None, map(count_trailing_numbers, lines))))
    if lines and not counts:
        has_commas = re.search(rb"[,;]-?\d", lines[-1])
        hint = ", not commas or semicolons" if has_commas else ""
        raise RetrofitError(
            f"{path} is not a table of vectors: it starts with {format_excerpt(lines[0])}. "
            f"Each line needs a word, then space-separated numbers{hint}."
        )
    dimension = counts.most_common(1)[0][0] if counts else 0
    validate_shape(path, 1, dimension)
    if _is_bare_matrix(prefix, dimension):
        raise RetrofitError(
            f"{path} has numbers but no words: its first row is {format_excerpt(lines[0])}. "
            "Start each line with its word. If these numbers are the keys, add a header line "
            "with the row count and the dimension."
        )
    return dimension


def _is_bare_matrix(chunk: bytes, dimension: int) -> bool:
    """Whether every key is a number, unless they are distinct integers, as graph node ids are."""
    keys = []
    for line in filter(bytes.strip, chunk.splitlines()):
        keys.append(line.rsplit(None, dimension)[0].strip())
        if not is_number(keys[-1]):
            return False
    return len(set(keys)) < len(keys) or any(re.search(rb"[-.]", key) for key in keys)


def _validate_line_count(prefix: bytes, path: Path, options: ReadOptions) -> None:
    """Check MAX_ROWS before parsing, if lines are so short that counting them costs little."""
    if len(prefix) > _SHORT_LINE_BYTES * prefix.count(b"\n") or not path.is_file():
        return
    with _open_chunks(path, options) as chunks:
        for line_count in accumulate(chunk.count(b"\n") for chunk in chunks):
            if line_count > MAX_ROWS:
                raise RetrofitError(
                    f"{path} has over {MAX_ROWS:,} rows, the limit. Set limit= (--limit)."
                )


def _validate_last_value(lines: list[bytes], dimension: int) -> None:
    """Raise if the values of `lines` have a fixed number of decimals, and the last has fewer."""
    *values, last_value = (value for line in lines for value in line.split()[-dimension:])
    decimal_counts = set(map(count_decimals, values))
    is_fixed_format = len(decimal_counts) == 1 and len(values) >= _MIN_FIXED_FORMAT_VALUES
    if is_fixed_format and count_decimals(last_value) < min(decimal_counts):
        raise RowError(
            f"the last value, {format_excerpt(last_value)}, is shorter than the others and has no "
            "line ending. Download the file again or, if it is complete, end it with a newline.",
            lines[-1],
        )


def write(table: EmbeddingTable, path: Path, options: WriteOptions) -> None:
    keys = encode_keys(table.keys, options.spaces)
    row_count, dimension = table.vectors.shape

    def encode_lines(block: slice) -> bytes:
        values = as_float32(table.vectors[block])
        numbers = orjson.dumps(values, option=orjson.OPT_SERIALIZE_NUMPY)
        if (np.abs(values) == _DOUBLE_ROUNDING_VALUE).any():
            numbers = numbers.replace(b"7.038531e-26", b"7.0385307e-26")
        formatted_rows = numbers.translate(_FROM_JSON, b"[").split(
            b"]"
        )  # each later row starts with " "
        formatted_rows[0] = b" " + formatted_rows[0]
        return b"".join([b"%b%b\n" % row for row in zip(keys[block], formatted_rows, strict=False)])

    with open_output(path) as stream:
        if options.header:
            stream.write(b"%d %d\n" % (row_count, dimension))
        elif keys[0].startswith(codecs.BOM_UTF8):
            stream.write(codecs.BOM_UTF8)  # Readers strip one byte-order mark.
        stream.writelines(
            map_blocks(encode_lines, row_count, _CHUNK_BYTES // (12 * dimension), "Writing")
        )
