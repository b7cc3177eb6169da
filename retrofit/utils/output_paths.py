"""Validates output paths, and replaces a file and its sidecars, or several files, all or nothing.

A sidecar is a file such as model.kv.vectors.npy, in which gensim saves a large array.
"""

import os
import re
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from retrofit.errors import RetrofitError

# The attribute names of gensim's arrays, optionally inside a model's `wv` or `dv`.
_SIDECAR_SUFFIX = re.compile(r"(\.\w+)?\.(vectors|syn[01]|norms)\w*\.np[yz]")
_TERMINATION_SIGNALS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]


def check_writable(path: Path, input_paths: Iterable[Path] = ()) -> None:
    """Raise unless `path` can be replaced without modifying any of `input_paths`."""
    target = _resolve_symlinks(path)
    try:
        if target.is_dir():
            reason = "it is a directory. Pass a file path"
        elif not target.parent.is_dir():
            reason = f"the directory {target.parent} does not exist"
        elif path.exists() and not path.is_file():
            reason = "it is a device or a pipe. Pass a file path"
        elif source := next((source for source in input_paths if _is_part_of(path, source)), None):
            reason = f"that would overwrite the input {source}. Choose another output path"
        elif not all(
            os.access(entry, os.W_OK) for entry in (target, target.parent) if entry.exists()
        ):
            reason = "it or its directory is read-only"
        else:
            return
    except OSError as error:
        reason = str(error.strerror)
    raise RetrofitError(f"Cannot write {path}: {reason}.")


def check_directory_writable(path: Path, filenames: Iterable[str], input_paths: list[Path]) -> None:
    """Raise unless the directory `path` can be created, or `filenames` can be replaced in it."""
    if os.path.isdir(path):  # noqa: PTH112  (Path's raises for a name that is too long)
        for filename in filenames:
            check_writable(path / filename, input_paths)
    elif os.path.exists(path):  # noqa: PTH110
        raise RetrofitError(f"Cannot write {path}: it is a file. Pass a directory path.")
    else:
        check_writable(path)


def resolve_sidecar_prefix(path: Path) -> Path:
    """The path that the sidecars of `path` are named after: its symlink target, if that has any."""
    target = _resolve_symlinks(path)
    return target if _list_sidecars(target) else path


@contextmanager
def replace_file_atomically(path: Path) -> Iterator[Path]:
    """Yield a temporary path, which replaces `path` if the block does not raise.

    Files whose names extend the temporary path's are its sidecars, and are moved with it.
    A symlink is followed, not replaced.
    """
    check_writable(path)
    target = _resolve_symlinks(path)
    with _create_temporary_directory(path, target.parent) as directory:
        temporary_path = directory / path.name
        yield temporary_path
        sidecar_targets = {
            sidecar: target.with_name(target.name + sidecar.name.removeprefix(path.name))
            for sidecar in directory.iterdir()
            if sidecar != temporary_path
        }
        _commit_files(temporary_path, target, sidecar_targets)


@contextmanager
def replace_files_atomically(path: Path) -> Iterator[Path]:
    """Yield a temporary directory, whose files move to the directory `path` if nothing raises.

    Other files in `path` are kept. Call `check_directory_writable` first.
    """
    target = _resolve_symlinks(path)
    target_exists = target.exists()
    with _create_temporary_directory(path, target if target_exists else target.parent) as parent:
        directory = parent / "files"
        directory.mkdir()  # Unlike `parent`, it has the default permissions.
        yield directory
        if target_exists:
            targets = {source: target / source.name for source in sorted(directory.iterdir())}
            last_source, last_target = targets.popitem()
            _commit_files(last_source, last_target, targets)
        else:
            directory.rename(target)


@contextmanager
def _create_temporary_directory(output_path: Path, parent: Path) -> Iterator[Path]:
    try:
        with (
            _unwind_on_termination(),
            tempfile.TemporaryDirectory(prefix=".partial-", dir=parent) as directory,
        ):
            yield Path(directory)
    except OSError as error:
        raise RetrofitError(
            f"Cannot write {output_path}: {error.strerror or error}. "
            "Any existing file is unchanged."
        ) from None


def _resolve_symlinks(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _list_sidecars(path: Path) -> list[Path]:
    return [
        sibling
        for sibling in path.parent.glob("*.np[yz]")
        if sibling.name.startswith(path.name)
        and _SIDECAR_SUFFIX.fullmatch(sibling.name, len(path.name))
    ]


def _is_part_of(path: Path, source: Path) -> bool:
    """Whether `path` is `source`, its sidecar, its zip archive, or a file in that directory."""
    if not path.exists():
        return False
    if os.path.isdir(source):  # noqa: PTH112  (Path's raises for a name that is too long)
        # A model in the Hugging Face cache consists of symlinks to files outside its directory.
        directories = (path.parent, *_resolve_symlinks(path).parents)
        return any(map(source.samefile, directories))
    input_files = (source, *source.parents, *_list_sidecars(resolve_sidecar_prefix(source)))
    return any(map(path.samefile, filter(os.path.isfile, input_files)))


def _commit_files(temporary_path: Path, target: Path, sidecar_targets: dict[Path, Path]) -> None:
    """Move the sidecars and then the main file. If any move fails, restore the old sidecars."""
    for source, destination in (sidecar_targets | {temporary_path: target}).items():
        if destination.is_dir():
            raise IsADirectoryError(f"{destination} is a directory")
        if destination.exists():
            shutil.copymode(destination, source)
    backup_directory = Path(tempfile.mkdtemp(dir=temporary_path.parent))
    try:
        for source, destination in sidecar_targets.items():
            if os.path.lexists(destination):
                destination.replace(backup_directory / destination.name)
            source.replace(destination)
        temporary_path.replace(target)
    finally:
        # The state is read from the file system, because a signal can interrupt any statement.
        if temporary_path.exists():
            for source, destination in sidecar_targets.items():
                if os.path.lexists(backup_path := backup_directory / destination.name):
                    backup_path.replace(destination)
                elif not source.exists():
                    destination.unlink()


@contextmanager
def _unwind_on_termination() -> Iterator[None]:
    """Run the block's clean-up before a signal terminates the process.

    A handler that the application has installed stays in effect.
    """
    received_signals: list[int] = []

    def exit_block(number: int, frame: object) -> None:
        received_signals.append(number)
        if len(received_signals) == 1:  # A repeated signal must not interrupt the clean-up.
            raise SystemExit(128 + number)

    is_main_thread = threading.current_thread() is threading.main_thread()
    handled_signals = [
        number
        for number in _TERMINATION_SIGNALS
        if is_main_thread and signal.getsignal(number) == signal.SIG_DFL
    ]
    try:
        for number in handled_signals:
            signal.signal(number, exit_block)
        yield
    finally:
        for number in handled_signals:
            signal.signal(number, signal.SIG_DFL)
        if received_signals:
            signal.raise_signal(received_signals[0])
