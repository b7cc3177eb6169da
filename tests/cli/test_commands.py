import errno
import io
import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest
from numpy.testing import assert_array_equal

import retrofit
from retrofit import Lexicon
from retrofit.cli import main


@pytest.fixture
def run_cli(table, entries, model, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    retrofit.export(table, "in.txt")
    Lexicon.from_dict(entries).save("terms.csv")
    model.export("model.safetensors")

    def run_cli(command, expected_status=0):
        assert main(shlex.split(command)) == expected_status
        captured = capsys.readouterr()
        return captured.err if expected_status else captured.out

    return run_cli


def test_fit_command_matches_the_library(run_cli, table, entries):
    summary = run_cli(
        "fit in.txt -l terms.csv -m ns-sv --epochs 3 --set exact=true --seed 4 -o out.bin"
    )
    expected = retrofit.fit(table, entries, method="ns-sv", epochs=3, exact=True, seed=4)
    assert_array_equal(retrofit.load("out.bin").vectors, expected.vectors)
    assert "Mean cosine" in summary
    assert run_cli("fit in.txt -o out.bin -q") == ""


def test_later_lexicon_takes_precedence(run_cli, write_file):
    write_file("synonyms.txt", "hot cold\n")
    write_file("antonyms.txt", "hot warm\n")
    run_cli("fit in.txt -l terms.csv -l synonyms.txt -a antonyms.txt -o out.bin")
    fitted = retrofit.load("out.bin")
    assert fitted.similarity("hot", "cold") > fitted.similarity("hot", "warm")


def test_query_commands(run_cli, model):
    nearest = json.loads(run_cli("similar model.safetensors bank#1 -n 2 --json"))["bank#1"]
    assert dict(nearest) == pytest.approx(dict(model.most_similar("bank#1", topn=2)))
    assert nearest[0][0] in run_cli("similar model.safetensors bank#1")
    first_row = run_cli("senses model.safetensors bank").splitlines()[1]
    assert first_row.startswith("bank#0  n    53%")
    assert first_row.endswith("shore, slope")
    assert len(json.loads(run_cli("senses model.safetensors bank --json"))["bank"]) == 3
    assert run_cli("disambiguate model.safetensors bank a loan of cash").startswith("bank#1")


def test_disambiguate_tags_standard_input(run_cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("the river bank\n\nthe loan bank\n"))
    assert run_cli("disambiguate model.safetensors") == "the river bank#0\n\nthe loan bank#1\n"


@pytest.mark.parametrize("option", ["--before", "--after"])
def test_disambiguate_uses_neighbouring_sentences(option, run_cli):
    command = "disambiguate model.safetensors bank the bank"
    assert run_cli(command).startswith("bank#0")
    assert run_cli(f"{command} {option} 'a loan of cash' {option} the").startswith("bank#1")


def test_blank_line_ends_a_document(run_cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("loan cash\nbank\nloan\n \nbank\n\n"))
    output = run_cli("disambiguate model.safetensors --document")
    assert output == "loan cash\nbank#1\nloan\n\nbank#0\n\n"


def test_json_has_probabilities_only_on_request(run_cli, model, monkeypatch):
    probability = pytest.approx(model.disambiguate("bank", "loan bank")[0][1])
    expected_by_option = {
        "": [["loan", None], ["bank", "bank#1"]],
        "--probabilities": [["loan", None, None], ["bank", "bank#1", probability]],
    }
    for option, expected in expected_by_option.items():
        monkeypatch.setattr(sys, "stdin", io.StringIO("loan bank\n"))
        assert json.loads(run_cli(f"disambiguate model.safetensors --json {option}")) == expected


@pytest.mark.parametrize("options", ["--before a", "bank --document", "--probabilities"])
def test_inapplicable_disambiguate_option_is_an_error(options, run_cli):
    message = run_cli(f"disambiguate model.safetensors {options}", 1)
    assert next(word for word in options.split() if word.startswith("--")) in message


def test_evaluate_compares_tables(run_cli, write_file):
    write_file("pairs.txt", "hot warm 9\nhot cold 1\ncar cars 8\nhot car 2\n")
    command = "evaluate in.txt model.safetensors -b pairs.txt"
    assert "maxsim" in run_cli(command)
    first, second, *_ = json.loads(run_cli(command + " --json"))
    assert second["difference"] == pytest.approx(second["spearman"] - first["spearman"])


def test_convert_induce_and_plot(run_cli, model):
    run_cli("convert model.safetensors -o senses.txt.gz --rows senses --no-header")
    assert retrofit.load("senses.txt.gz").index_to_key == model.sense_vectors.index_to_key
    run_cli("induce in.txt bank hot -o induced.json")
    assert set(Lexicon.load("induced.json")) == {"bank", "hot"}
    run_cli("plot model.safetensors hot --before -o hot.png")
    assert Path("hot.png").read_bytes().startswith(b"\x89PNG")


def test_control_characters_in_keys_are_escaped(run_cli):
    retrofit.export({"a": [1, 2], "\x1b[2J": [1, 3]}, "escape.txt")
    assert "\x1b" not in run_cli("similar escape.txt a")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("absent.txt", "does not exist"),
        ("nan.txt", "NaN"),
        ("in.txt -l empty.txt", "empty"),
        ("in.txt -l german.txt", "no word"),
        ("in.txt -l terms.csv -m ns-sv --set learning_rate=1e30", "diverged"),
        ("in.txt -m ns-sv --strength 2", "Unknown ns-sv option"),
    ],
)
def test_error_prints_one_line_and_writes_no_file(
    arguments, message, run_cli, write_file, tmp_path
):
    write_file("nan.txt", "hot 1 nan\nwarm 1 2\n")
    write_file("empty.txt", "")
    write_file("german.txt", "heiss kochend\n")
    initial_files = set(tmp_path.iterdir())
    (line,) = run_cli(f"fit {arguments} -o out.txt", expected_status=1).splitlines()
    assert message in line
    assert set(tmp_path.iterdir()) == initial_files


@pytest.mark.parametrize(
    ("command", "forbidden_modules"),
    [("--help", {"gensim", "scipy", "numpy"}), ("fit in.txt -o out.txt", {"gensim"})],
)
def test_command_skips_unneeded_imports(command, forbidden_modules, run_cli):
    argv = [sys.executable, "-X", "importtime", "-m", "retrofit", *command.split()]
    log = subprocess.run(argv, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "retrofit.cli" in imported
    assert not imported & forbidden_modules


@pytest.mark.skipif(os.name != "posix", reason="needs a terminal and signals")
def test_terminal_shows_progress_and_sigint_stops_the_fit(run_cli):
    import pty
    import termios

    controller_fd, terminal_fd = pty.openpty()
    termios.tcsetwinsize(terminal_fd, (24, 80))
    arguments = "fit in.txt -l terms.csv -m ns-sv --epochs 1000000000 -o out.txt"
    process = subprocess.Popen(
        [sys.executable, "-m", "retrofit", *arguments.split()],
        stderr=terminal_fd,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # CI may ignore it
    )
    os.close(terminal_fd)
    try:
        output = b""
        while b"Training" not in output:
            output += os.read(controller_fd, 1000)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    finally:
        process.kill()
        os.close(controller_fd)
    assert not Path("out.txt").exists()


@pytest.mark.parametrize(
    "command",
    [
        "fit in.txt -l terms.csv -o ./in.txt",
        "fit in.txt -l terms.csv -l pairs.txt -o pairs.txt",
        "fit in.txt -l terms.csv -a pairs.txt -o pairs.txt",
        "fit hf:tiny -o tiny/model.safetensors",
        "convert model.safetensors --rows words -o model.safetensors",
        "induce terms.csv -o terms.csv",
        "plot vectors.png hot -o vectors.png",
    ],
)
def test_output_must_not_be_an_input(command, run_cli, write_file):
    for name in "pairs.txt", "vectors.png", "tiny/model.safetensors":
        write_file(name, "hot cold\n")
    output_path = Path(command.split()[-1])
    original_content = output_path.read_bytes()
    assert "would overwrite the input" in run_cli(command, 1)
    assert output_path.read_bytes() == original_content


@pytest.mark.parametrize(
    "error",
    [
        MemoryError(),
        ValueError("Not enough memory to allocate buffer for parsing"),
        OSError(errno.ENOMEM, os.strerror(errno.ENOMEM)),
        RuntimeError("can't start new thread"),
    ],
)
def test_out_of_memory_is_reported_in_one_line(error, run_cli, monkeypatch):
    monkeypatch.setattr("retrofit.storage.read", Mock(side_effect=error))
    (line,) = run_cli("similar in.txt hot", 1).splitlines()
    assert line.startswith("retrofit: out of memory")
