"""Runs the manual's examples on the README's MiniLM table, and checks the outputs they show."""

import ast
import doctest
import io
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path

import pytest

import retrofit
from retrofit.cli import main
from retrofit.integrations import spacy_pipeline  # noqa: F401  (registers the spaCy factory)

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# A fenced block, optionally introduced by the name of the file that it shows.
CODE_BLOCK = re.compile(r"(?:`([\w.]+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)
OUTPUT_MARKER = "# => "


@pytest.fixture(scope="module")
def example_directory(tmp_path_factory):
    """The input files that the examples assume to exist."""
    directory = tmp_path_factory.mktemp("docs")
    table = retrofit.load("hf:sentence-transformers/all-MiniLM-L6-v2", words=[], limit=16_000)
    retrofit.export(table, directory / "vectors.txt")
    (directory / "cc.es.300.vec").write_text("2 2\nbarato 1 0.5\nmódico 0.5 1\n", "utf-8")
    (directory / "th_es_ES_v2.dat").write_text("ISO8859-1\nbarato|1\n-|módico\n", "latin1")
    return directory


def run_command(line):
    """Run a `retrofit` or spaCy command. Installation and test commands are ignored."""
    program, *arguments = shlex.split(line)
    if program == "retrofit":
        assert main(arguments) == 0, line
    elif arguments[:2] == ["-m", "spacy"]:
        subprocess.run([sys.executable, *arguments], check=True)


def run_python_block(code, filename, namespace):
    """Run each statement as the REPL does, and compare its output with its `# =>` comment."""
    lines = code.splitlines()
    checked_count = 0
    for statement in ast.parse(code).body:
        with redirect_stdout(io.StringIO()) as stdout:
            exec(compile(ast.Interactive([statement]), filename, "single"), namespace)
        last_line = lines[statement.end_lineno - 1]
        if expected := last_line.partition(OUTPUT_MARKER)[2]:
            actual = stdout.getvalue().strip()
            is_match = doctest.OutputChecker().check_output(expected, actual, doctest.ELLIPSIS)
            assert is_match, f"{last_line}\nActual output: {actual}"
            checked_count += 1
    assert checked_count == code.count(OUTPUT_MARKER), "An expected output follows no statement"


def list_example_pages():
    """A page whose examples import gensim or use its benchmarks is marked `gensim`."""
    for page in PAGES:
        text = page.read_text("utf-8")
        code = "".join(code for _, _, code in CODE_BLOCK.findall(text))
        marks = [pytest.mark.gensim] if re.search("from gensim|simlex999", code) else []
        if "```python" in text:
            yield pytest.param(page, id=page.name, marks=marks)


def list_anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", list(list_example_pages()))
def test_examples_give_documented_output(page, example_directory, tmp_path, monkeypatch):
    shutil.copytree(example_directory, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for filename, language, code in CODE_BLOCK.findall(page.read_text("utf-8")):
        if language == "python":
            run_python_block(code, page.name, namespace)
        elif language == "sh":
            for line in re.split(r"&&|(?<!\\)\n", code.strip()):
                run_command(line)
        elif filename:
            Path(filename).write_text(code, "utf-8")


@pytest.mark.parametrize("code", ["1 + 1  # => 3", "print('ab')  # => b...", "1 + 1\n# => 2"])
def test_wrong_or_misplaced_output_fails(code):
    with pytest.raises(AssertionError):
        run_python_block(code, "example", {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_link_targets_exist(page):
    for filename, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / (filename or page.name)
        assert target.exists()
        if anchor:
            assert anchor in list_anchors(target)


def test_readme_links_to_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_source_files_named_in_contributing_exist():
    text = (ROOT / "docs/contributing.md").read_text("utf-8")
    paths = re.findall(r"`([\w/]+\.(?:py|pyx|pxd))`", text)
    assert paths
    for path in paths:
        assert (ROOT / path).exists() or (ROOT / "retrofit" / path).exists(), path
