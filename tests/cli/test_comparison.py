import io
import json

import pytest

from retrofit.cli import main


@pytest.fixture
def run_compare(model, tmp_path, monkeypatch, capsys):
    path = tmp_path / "model.safetensors"
    model.export(path)

    def run_compare(*arguments, stdin=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(stdin))
        return main(["compare", str(path), *arguments]), *capsys.readouterr()

    return run_compare


def test_sentences_as_arguments(run_compare):
    status, stdout, _ = run_compare("hot water", "cold water")
    assert status == 0
    assert stdout.split("\t")[1:] == ["contradiction", "hot / cold\n"]


def test_pairs_on_standard_input_as_json(run_compare):
    _, stdout, _ = run_compare("--json", stdin="\ufeffhot\tnot hot\r\n\r\ncar\tcar\r\n")
    assert list(map(json.loads, stdout.splitlines())) == [
        {"similarity": 0.5, "contradicts": True, "conflicts": [["", "not"]]},
        {"similarity": 1.0, "contradicts": False, "conflicts": []},
    ]


@pytest.mark.parametrize(
    ("arguments", "stdin", "message"),
    [
        (["hot"], "", "B is missing"),
        ([], "hot\tcold\nhot cold\n", "line 2: expected two tab-separated"),
        ([], "hot\t?\n", "line 1: b='?' has no words"),
    ],
)
def test_invalid_input_is_reported(run_compare, arguments, stdin, message):
    status, _, stderr = run_compare(*arguments, stdin=stdin)
    assert status == 1
    assert message in stderr
