import io
import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from retrofit.cli import main


@pytest.fixture
def run_synonyms(model, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    model.export("model.safetensors")

    def run_synonyms(arguments, stdin="", expected_status=0):
        monkeypatch.setattr(sys, "stdin", io.StringIO(stdin))
        assert main(["synonyms", "model.safetensors", *shlex.split(arguments)]) == expected_status
        captured = capsys.readouterr()
        return captured.err if expected_status else captured.out

    return run_synonyms


def test_results_equal_the_library(run_synonyms, model):
    for arguments, expected in [
        ("bank", model.find_synonyms("bank")),
        ("bank -n 1 --context 'river bank'", model.find_synonyms("bank", 1, context="river bank")),
        ("hot --antonyms", model.find_antonyms("hot")),
    ]:
        (results,) = json.loads(run_synonyms(f"{arguments} --json")).values()
        assert dict(results) == pytest.approx(dict(expected))


def test_words_on_standard_input(run_synonyms):
    lines = run_synonyms("-n 1", "\ufeffcar\r\n\nunlisted3\n").splitlines()
    assert [line.split()[0] for line in lines] == ["car", "unlisted3"]
    assert "(none)" in lines[1]


def test_output_file(run_synonyms):
    assert "Wrote 1 rules for 2 words" in run_synonyms("-o rules.txt", "car\nmissing\n")
    assert Path("rules.txt").read_text().startswith("car => car, ")
    assert "hot" in json.loads(run_synonyms("--all -o rules.txt --json"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Pass a WORD"),
        ("missing", "not present"),
        ("--all", "need -o"),
        ("hot --all -o rules.txt", "not both"),
        ("hot --antonyms -o rules.txt", "takes no --antonyms"),
        ("hot --antonyms --context x", "takes no --context"),
        ("hot -o model.safetensors", "overwrite the input"),
    ],
)
def test_invalid_arguments(run_synonyms, arguments, message):
    assert message in run_synonyms(arguments, expected_status=1)


def test_output_cannot_replace_standard_input(model, write_file, tmp_path):
    model.export(model_path := tmp_path / "model.safetensors")
    path = write_file("words.txt", "car\n")
    command = [sys.executable, "-m", "retrofit", "synonyms", model_path, "-o", path]
    with path.open() as stdin:
        process = subprocess.run(command, stdin=stdin, capture_output=True, text=True)
    assert "overwrite the input" in process.stderr
    assert path.read_text() == "car\n"
