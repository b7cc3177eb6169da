"""Opens plain and compressed files, and decodes text."""

import bz2
import gzip
import io
import lzma
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from retrofit.errors import RetrofitError
from retrofit.utils.output_paths import replace_file_atomically

FilePath = str | os.PathLike[str]

COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz", ".zip")
MAX_TEXT_BYTES = 1 << 31
_UNICODE_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16"]
_LEGACY_ENCODINGS = ["cp1250", "cp1251", "cp1252", "gb18030", "cp932"]
_DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ": lzma.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
}
_COMPRESSORS: dict[str, Callable[..., Any]] = {
    # Digits barely compress further at higher levels, and take several times as long.
    ".gz": partial(gzip.open, compresslevel=1),
    ".bz2": bz2.open,
    ".xz": partial(lzma.open, preset=0),
}
_DECOMPRESSION_ERRORS = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


def as_path(source: object) -> Path:
    if not isinstance(source, str | os.PathLike) or not os.fspath(source):
        raise RetrofitError(f"Expected a path or a name, but got {source!r:.60}.")
    return Path(os.path.expanduser(source))  # noqa: PTH111  (Path's raises for a file named ~x)


def get_format_suffix(path: Path) -> str:
    """The suffix that names the format: ".txt" for both a.txt and a.TXT.gz."""
    return (
        path.with_suffix("") if path.suffix.lower() in COMPRESSION_SUFFIXES else path
    ).suffix.lower()


@contextmanager
def open_input(path: Path) -> Iterator[io.BufferedReader]:
    """The decompressed bytes of a file. "all.zip/one.txt" selects one member of an archive."""
    try:
        with ExitStack() as stack:
            archive = next((parent for parent in path.parents if parent.is_file()), path)
            stream: Any = stack.enter_context(archive.open("rb"))
            if stream.peek(4).startswith(b"PK\x03\x04"):
                zip_file = stack.enter_context(zipfile.ZipFile(stream))
                stream = stack.enter_context(_open_zip_member(zip_file, archive, path))
            elif archive != path:
                raise FileNotFoundError
            for magic, decompressor in _DECOMPRESSORS.items():
                if stream.peek(8).startswith(magic):
                    stream = stack.enter_context(decompressor(stream))
            yield stream
    except FileNotFoundError:
        raise RetrofitError(f"{path} does not exist. Check the path.") from None
    except OSError as error:
        raise RetrofitError(f"Cannot read {path}: {error.strerror or error}.") from None
    except _DECOMPRESSION_ERRORS as error:
        raise RetrofitError(
            f"{path} is damaged or truncated ({error}). Download it again."
        ) from None


def _open_zip_member(zip_file: zipfile.ZipFile, archive: Path, path: Path) -> Any:
    names = zip_file.namelist()
    if "[Content_Types].xml" in names or "mimetype" in names:
        raise RetrofitError(f"{archive} is an office document. Save it as CSV first.")
    ignored_prefixes = ("readme", "license", "licence", "meta.json", ".")
    data_names = [
        name
        for name in names
        if name[-1] != "/" and not Path(name).name.lower().startswith(ignored_prefixes)
    ]
    selected_names = data_names if path == archive else [path.relative_to(archive).as_posix()]
    if len(selected_names) != 1 or selected_names[0] not in names:
        raise RetrofitError(
            f"{archive} contains {len(data_names)} files: {', '.join(data_names[:20])}. "
            f"Select one, as in {archive}/{data_names[0] if data_names else 'NAME'}."
        )
    try:
        return zip_file.open(selected_names[0])
    except RuntimeError as error:  # a password, or a compression that Python lacks
        raise RetrofitError(f"Cannot read {archive}: {error}. Unzip it first.") from None


def _read_bounded(path: Path) -> bytearray:
    """Read at most MAX_TEXT_BYTES, with memory in proportion to the data."""
    limit_error = RetrofitError(f"{path} is over {MAX_TEXT_BYTES >> 30} GiB, the limit. Split it.")
    data = bytearray()
    with open_input(path) as stream:
        if not path.is_fifo():  # Seeking checks the size in constant memory, even if compressed.
            stream.seek(MAX_TEXT_BYTES)
            if stream.read(1):
                raise limit_error
            stream.seek(0)
        while chunk := stream.read(1 << 20):
            data += chunk
            if len(data) > MAX_TEXT_BYTES:
                raise limit_error
    return data


def read_text(path: Path, encoding: str | None = None, legacy_encoding: str | None = None) -> str:
    """Decode a whole file, and normalise its line endings to \\n.

    The encoding is detected unless `encoding` is set. `legacy_encoding` is for a format that
    declares one: detection then chooses between it and Unicode.
    """
    data = _read_bounded(path)
    import chardet

    candidates = _UNICODE_ENCODINGS + ([legacy_encoding] if legacy_encoding else _LEGACY_ENCODINGS)
    try:
        encoding = (
            encoding
            or chardet.detect(
                data, max_bytes=len(data) + 1, include_encodings=candidates, no_match_encoding=None
            )["encoding"]
        )
        if encoding is None:
            raise ValueError("no supported encoding matches")
        text = data.decode(encoding)
        if "\0" in text:
            raise ValueError("it contains a NUL character")
    except (ValueError, LookupError) as error:
        raise RetrofitError(
            f"Cannot decode {path} as text ({error}). Save it as UTF-8, or set encoding=."
        ) from None
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def open_output(path: Path) -> Iterator[BinaryIO]:
    """A stream to `path`, compressed according to its suffix, that replaces it atomically."""
    with replace_file_atomically(path) as temporary_path, ExitStack() as stack:
        if path.suffix.lower() == ".zip":
            zip_file = zipfile.ZipFile(temporary_path, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
            stream: Any = stack.enter_context(zip_file).open(path.stem, "w", force_zip64=True)
        else:
            stream = _COMPRESSORS.get(path.suffix.lower(), open)(temporary_path, "wb")
        yield stack.enter_context(stream)
