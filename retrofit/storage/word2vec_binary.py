"""word2vec's binary format."""

import operator
import re
from itertools import repeat
from pathlib import Path

import numpy as np

from retrofit.errors import RetrofitError
from retrofit.model.keys import Key, encode_keys
from retrofit.model.table import EmbeddingTable
from retrofit.numeric.arrays import Floats, Mask
from retrofit.numeric.parallel import map_blocks
from retrofit.numeric.row_operations import as_float32
from retrofit.storage import _records, text_rows, word2vec_common
from retrofit.storage.limits import MAX_LINE_BYTES
from retrofit.storage.options import ReadOptions, WriteOptions
from retrofit.utils.files import get_format_suffix, open_input, open_output
from retrofit.utils.progress import track_progress

_CHUNK_BYTES = 1 << 20
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f\x7f]")
_LEADING_WORDS = re.compile(rb"(?:[^\x00-\x20\x7f]{1,60} ){1,8}")
_PLAUSIBLE_MAGNITUDES = (1e-12, 1e6)  # of a non-zero value in a trained vector
_MIN_REALIGNED_VALUES = 3  # Fewer could be plausible by chance.


def matches_format(path: Path, prefix: bytes) -> bool:
    if not (header := word2vec_common.parse_header(prefix, path)):
        return False
    row_count, dimension, header_length = header
    lines = list(filter(bytes.strip, prefix[header_length:].splitlines()[:9]))
    number_counts = [
        text_rows.count_trailing_numbers(line) for line in lines[: max(1, len(lines) - 1)]
    ]
    # Binary floats can parse as one or two decimal numbers, but not as whole rows.
    if not number_counts or min(number_counts) >= min(dimension, 2) or max(number_counts) >= 4:
        return False
    body = b"".join(lines)
    if _CONTROL_BYTE.search(body) or _count_invalid_bytes(body):
        return True
    # The bytes are valid text. Those of a tiny binary table can be too, so check the exact layout.
    records = rb"(?s)(?:\n*+[^ \n]++ .{%d}){%d}\n*" % (4 * dimension, row_count)
    return get_format_suffix(path) == ".bin" and bool(re.fullmatch(records, prefix[header_length:]))


def _count_invalid_bytes(data: bytes) -> int:
    return len(data) - len(data.decode("utf-8", "ignore").encode())


def read(path: Path, options: ReadOptions) -> EmbeddingTable:
    with open_input(path) as stream:
        if not (header := word2vec_common.parse_header(stream.readline(200), path)):
            raise RetrofitError(
                f"{path} does not start with the header that the binary format requires."
            )
        declared_count, dimension, _ = header
        expected_count = min(declared_count, options.limit or declared_count)
        vector_bytes = 4 * dimension
        vectors = word2vec_common.allocate_buffer(path, expected_count, dimension, vector_bytes + 1)
        buffer_size = _CHUNK_BYTES + MAX_LINE_BYTES + vector_bytes + 1
        buffer, key_buffer = np.empty((2, buffer_size), np.uint8)
        keys, row_count, buffered_bytes = bytearray(), 0, 0
        excess_rows = np.empty((len(buffer) // vector_bytes + 1, dimension), np.float32)
        for _ in track_progress(repeat(None), "Reading"):
            free_space = buffer[buffered_bytes : buffered_bytes + _CHUNK_BYTES]
            if not (read_bytes := stream.readinto(free_space.data)):
                break
            buffered_bytes += read_bytes
            required_rows = min(expected_count, row_count + buffered_bytes // (vector_bytes + 1))
            vectors = word2vec_common.grow_buffer(vectors, required_rows, expected_count)
            record_count, consumed_bytes, key_bytes = _records.unpack_records(
                buffer[:buffered_bytes], vectors[row_count:], key_buffer
            )
            # Only a chunk's first key can be longer than the chunk.
            if key_bytes > MAX_LINE_BYTES and key_buffer.tobytes().index(b" ") > MAX_LINE_BYTES:
                raise _create_key_length_error(path, row_count)
            keys += key_buffer[:key_bytes].data
            row_count += record_count
            if row_count >= expected_count:
                if expected_count < declared_count:
                    break
                record_count, excess_bytes, _ = _records.unpack_records(
                    buffer[consumed_bytes:buffered_bytes], excess_rows, key_buffer
                )
                row_count, consumed_bytes = row_count + record_count, consumed_bytes + excess_bytes
            buffered_bytes -= consumed_bytes
            buffer[:buffered_bytes] = buffer[consumed_bytes : consumed_bytes + buffered_bytes]
            if buffered_bytes > MAX_LINE_BYTES + vector_bytes + 1:
                raise _create_key_length_error(path, row_count)
    words, escaped_count = _decode_keys(keys[:-1], options.encoding or "utf-8")
    _validate_alignment(path, words, vectors[: min(row_count, expected_count)])
    stopped_at_limit = row_count == expected_count < declared_count
    is_truncated = not stopped_at_limit and buffer[:buffered_bytes].tobytes().strip()
    if row_count != expected_count or is_truncated:
        raise word2vec_common.create_row_count_error(
            path, declared_count, f"{row_count} and part of one" if is_truncated else row_count
        )
    if b"\n" in keys:
        row, word = next((row, word) for row, word in enumerate(words, 1) if "\n" in str(word))
        raise RetrofitError(
            f"{path}: the key of row {row}, {word!r:.60}, contains a newline. Either an earlier "
            "key contains a space, or the header's dimension is wrong. Export the table again."
        )
    notes = {"broken characters in keys (escaped)": escaped_count} if escaped_count else {}
    return EmbeddingTable(words, vectors, notes=notes)


def _create_key_length_error(path: Path, row: int) -> RetrofitError:
    return RetrofitError(
        f"{path}: the key of row {row + 1} is over {MAX_LINE_BYTES >> 20} MiB, the limit. "
        "Check that the file is a table of vectors."
    )


def _validate_alignment(path: Path, words: list[Key], vectors: Floats) -> None:
    """Raise if a key contains a space, which the format cannot represent.

    The rest of such a key is read as the start of its vector, and the end of the vector as the
    start of the next key. So the values are implausible as read, and plausible once realigned.
    """
    leading_values = np.ascontiguousarray(vectors[:, :4])
    implausible_indices = np.flatnonzero(~_mark_plausible(leading_values))
    for row in np.unique(implausible_indices // leading_values.shape[1]).tolist():
        data = vectors[row].tobytes()
        if not (match := _LEADING_WORDS.match(data)):
            continue
        next_word = str(words[row + 1]) if row + 1 < len(vectors) else "\0"
        is_next_word_corrupt = "\\x" in next_word or not next_word.isprintable()
        for space in re.finditer(b" ", match[0]):
            value_count = (len(data) - space.end()) // 4
            realigned = np.frombuffer(data[space.end() :], np.float32, value_count)
            is_conclusive = value_count >= _MIN_REALIGNED_VALUES or is_next_word_corrupt
            suffix = data[: space.start()]
            is_text = not _count_invalid_bytes(suffix)
            if is_conclusive and is_text and _mark_plausible(realigned).all():
                key = f"{words[row]} {suffix.decode()}"
                raise RetrofitError(
                    f"{path}: the key of row {row + 1}, {key!r:.60}, contains a space, which the "
                    "binary format does not allow. Export the table again with '_' in its place."
                )


def _mark_plausible(values: Floats) -> Mask:
    minimum, maximum = _PLAUSIBLE_MAGNITUDES
    magnitudes = np.abs(values)
    return (magnitudes == 0) | ((magnitudes > minimum) & (magnitudes < maximum))


def _decode_keys(keys: bytearray, encoding: str) -> tuple[list[Key], int]:
    """Returns the keys, and how many contain invalid bytes.

    word2vec truncates long keys, sometimes inside a character. Escaping keeps them distinct.
    """
    joined = keys.decode(encoding, "backslashreplace")
    words: list[Key] = list(joined.split(" "))
    if "\\x" not in joined:
        return words, 0
    lossy_words = keys.decode(encoding, "ignore").split(" ")
    return words, sum(map(operator.ne, words, lossy_words))


def write(table: EmbeddingTable, path: Path, options: WriteOptions) -> None:
    if not options.header:
        raise RetrofitError("The binary format requires a header. Use .txt with header=False.")
    keys = encode_keys(table.keys, options.spaces)
    record_count, dimension = table.vectors.shape

    def encode_records(block: slice) -> bytes:
        values = as_float32(table.vectors[block]).view(f"V{4 * dimension}").ravel().tolist()
        parts = [b"\n"] * (4 * len(values))
        parts[0::4], parts[1::4], parts[2::4] = keys[block], [b" "] * len(values), values
        return b"".join(parts)

    with open_output(path) as stream:
        stream.write(b"%d %d\n" % (record_count, dimension))
        stream.writelines(
            map_blocks(encode_records, record_count, _CHUNK_BYTES // (4 * dimension), "Writing")
        )
