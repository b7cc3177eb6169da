import os
import pickle
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, Token

import retrofit
from retrofit import RetrofitError
from retrofit.integrations.spacy_pipeline import SenseTagger

PYPROJECT_PATH = Path(__file__).parents[2] / "pyproject.toml"
MONEY_TEXT = "A loan of cash. The bank."


@pytest.fixture
def model_path(table, entries, tmp_path):
    lexicon = {**entries, "cash deposit": [{"synonyms": ["treasury"]}]}
    retrofit.fit(table, lexicon).export(path := tmp_path / "senses.safetensors")
    return path


def create_pipeline(model_path, **config):
    nlp = spacy.blank("en")
    nlp.add_pipe("retrofit_senses", config={"model": str(model_path), **config})
    return nlp


def list_senses(doc):
    return [token._.sense for token in doc if token._.sense]


def test_blank_pipeline_matches_tag(model_path):
    text = "the bank gave a loan of cash"
    expected = retrofit.load(model_path).tag([text], probabilities=True)[0]
    doc = create_pipeline(model_path)(text)
    assert [token._.sense for token in doc] == [tag and tag[0] for tag in expected]
    assert doc[1]._.sense_probability == pytest.approx(expected[1][1])
    assert doc[0]._.sense_probability is None


@pytest.mark.parametrize("has_sentencizer", [False, True])
@pytest.mark.parametrize(("document", "expected"), [(True, "bank#1"), (False, "bank#0")])
def test_document_option_uses_other_sentences(document, expected, has_sentencizer, model_path):
    nlp = create_pipeline(model_path, document=document)
    if has_sentencizer:
        nlp.add_pipe("sentencizer", first=True)
    assert list_senses(nlp(MONEY_TEXT)) == [expected]


@pytest.mark.parametrize("text", ["a cash \n deposit", "a cash-deposit", "\n a cash deposit\n\n"])
def test_separators_do_not_interrupt_a_multiword(text, model_path):
    doc = create_pipeline(model_path)(text)
    assert [token.text for token in doc if token._.sense] == ["cash", "deposit"]
    assert len(set(list_senses(doc))) == 1


@pytest.mark.parametrize(
    ("annotations", "expected"),
    [
        ({"pos": ["VERB"]}, "bank#2"),
        ({"tags": ["VBZ"]}, "bank#2"),
        ({"tags": ["VVFIN"]}, "bank#0"),
        ({"pos": ["DET"]}, None),
        ({"lemmas": ["car"]}, "car#0"),
    ],
)
def test_lemmas_and_tags_are_used(annotations, expected, model_path):
    nlp = create_pipeline(model_path)
    assert nlp(Doc(nlp.vocab, ["bank"], **annotations))[0]._.sense == expected


def test_pipe_keeps_documents_independent(model_path):
    nlp = create_pipeline(model_path)
    texts = [MONEY_TEXT, "The bank.", "", "The. The bank.", " \n", "A loan of cash.", "The bank."]
    for doc, text in zip(nlp.pipe(texts, batch_size=4), texts, strict=True):
        expected = [token._.sense_probability for token in nlp(text)]
        assert [token._.sense_probability for token in doc] == pytest.approx(expected)
    assert list_senses(nlp("")) == []


def test_saved_pipeline_needs_no_original_model(model_path, tmp_path):
    create_pipeline(model_path, document=False).to_disk(directory := tmp_path / "pipeline")
    model_path.unlink()
    spacy.load(directory).to_disk(directory)
    assert list_senses(spacy.load(directory)(MONEY_TEXT + " The loan bank.")) == [
        "bank#0",
        "bank#1",
    ]


def test_unpickling_registers_the_extensions(model_path):
    data = pickle.dumps(SenseTagger(model_path))
    Token.remove_extension("sense")
    assert list_senses(pickle.loads(data)(spacy.blank("en")(MONEY_TEXT))) == ["bank#1"]


def test_model_without_senses_is_an_error(table, tmp_path):
    retrofit.export(table, path := tmp_path / "plain.txt")
    with pytest.raises(RetrofitError, match="no senses"):
        create_pipeline(path)("bank")


def test_entry_point_registers_the_factory_without_heavy_imports(model_path, write_file, tmp_path):
    # The metadata is written here because an editable install may predate pyproject.toml.
    entry_points = tomllib.loads(PYPROJECT_PATH.read_text("utf-8"))["project"]["entry-points"]
    target = entry_points["spacy_factories"]["retrofit_senses"]
    write_file("plugin-1.dist-info/METADATA", "Name: plugin\nVersion: 1\n")
    write_file(
        "plugin-1.dist-info/entry_points.txt", f"[spacy_factories]\nretrofit_senses={target}"
    )
    code = f"""
import sys, spacy
nlp = spacy.blank("en")
nlp.add_pipe("retrofit_senses", config={{"model": sys.argv[1]}})
assert not {{"gensim", "retrofit.storage", "retrofit.wsd", "retrofit.numeric"}} & set(sys.modules)
print(nlp({MONEY_TEXT!r})[-2]._.sense)
"""
    command = [sys.executable, "-c", code, os.fspath(model_path)]
    assert subprocess.check_output(command, cwd=tmp_path, text=True).strip() == "bank#1"
