"""Output validation, and the replacement of a file together with its sidecars."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from retrofit import RetrofitError
from retrofit.utils.output_paths import check_writable, replace_file_atomically

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs symlinks and signals")


def save_with_sidecars(path, content, suffixes=("", ".vectors.npy", ".norms.npy")):
    with replace_file_atomically(path) as temporary_path:
        for suffix in suffixes:
            Path(f"{temporary_path}{suffix}").write_text(content)


def read_directory(directory):
    return {path.name: path.read_text() for path in directory.iterdir()}


@pytest.mark.parametrize("create_link", [Path.symlink_to, Path.hardlink_to])
def test_input_is_recognised_by_file_identity(create_link, write_file, tmp_path):
    source, link = write_file("in.txt", "a 1 2"), tmp_path / "link.txt"
    create_link(link, source)
    for output_path, input_path in (link, source), (source, link):
        with pytest.raises(RetrofitError, match="overwrite the input"):
            check_writable(output_path, [input_path])


@pytest.mark.parametrize(
    ("output_name", "input_name"),
    [
        ("m.model.wv.vectors.npy", "m.model"),
        ("a.txt.zip", "a.txt.zip/a.txt"),
        ("model/0_StaticEmbedding/model.safetensors", "model"),
    ],
)
def test_part_of_an_input_is_protected(output_name, input_name, write_file, tmp_path):
    check_writable(tmp_path / Path(output_name).name, [tmp_path / input_name])
    with pytest.raises(RetrofitError, match="overwrite the input"):
        check_writable(write_file(output_name, "original"), [tmp_path / input_name])


def test_unrelated_existing_output_is_replaced(write_file):
    source, output_path = write_file("a.txt", "same"), write_file("a.txt.nn.npy", "same")
    check_writable(output_path, [source, Path("wordnet")])
    save_with_sidecars(output_path, "new", [""])
    assert (source.read_text(), output_path.read_text()) == ("same", "new")


def test_invalid_output_paths_are_rejected(tmp_path):
    (tmp_path / "dangling.txt").symlink_to("absent/a.txt")
    os.mkfifo(tmp_path / "pipe.txt")
    for name, message in [
        ("dangling.txt", "does not exist"),
        ("pipe.txt", "a device or a pipe"),
        (".", "is a directory"),
        ("a" * 300, "too long"),
    ]:
        with pytest.raises(RetrofitError, match=message):
            save_with_sidecars(tmp_path / name, "new")


@pytest.mark.parametrize("failing_call", range(4))
@pytest.mark.parametrize("error", [OSError("simulated"), KeyboardInterrupt()])
def test_failed_rename_restores_every_file(error, failing_call, tmp_path, monkeypatch):
    save_with_sidecars(tmp_path / "m.kv", "old", ["", ".vectors.npy"])
    expected = read_directory(tmp_path)
    replace, call_numbers = os.replace, iter(range(100))

    def replace_or_fail(source, destination):
        if next(call_numbers) == failing_call:
            raise error
        replace(source, destination)

    monkeypatch.setattr(os, "replace", replace_or_fail)
    with pytest.raises((RetrofitError, KeyboardInterrupt)):
        save_with_sidecars(tmp_path / "m.kv", "new")
    assert read_directory(tmp_path) == expected


SIGNAL_SCRIPT = """
import pathlib, signal, sys
from retrofit.utils.files import open_output
with open_output(pathlib.Path(sys.argv[1])) as stream:
    stream.write(b"new")
    signal.raise_signal(getattr(signal, sys.argv[2]))
"""


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_termination_removes_temporary_files(name, write_file, tmp_path):
    script = f"import signal; signal.signal(signal.{name}, signal.SIG_DFL)" + SIGNAL_SCRIPT
    process = subprocess.run([sys.executable, "-c", script, write_file("a.txt", "old"), name])
    assert process.returncode == -getattr(signal, name)
    assert read_directory(tmp_path) == {"a.txt": "old"}


@pytest.mark.parametrize("handler", [signal.SIG_DFL, signal.SIG_IGN])
def test_signal_handler_is_preserved(handler, tmp_path):
    previous_handler = signal.signal(signal.SIGTERM, handler)
    save_with_sidecars(tmp_path / "m.kv", "new")
    assert signal.signal(signal.SIGTERM, previous_handler) == handler
