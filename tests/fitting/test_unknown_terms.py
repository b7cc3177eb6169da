import numpy as np
import pytest

import retrofit
from retrofit import Lexicon, RetrofitError
from retrofit.cli import main

GLOSSARY = {
    "k8s": {"synonyms": ["car"]},
    "kube": {"synonyms": ["k8s"]},
    "cash loan office": {"synonyms": ["CLO"]},
    "riverboat": {"related": ["zorka"]},
    "unhot": {"antonyms": ["hot"]},
    "Boiling": {"synonyms": ["warm"]},
}
ADDED_TERMS = {"k8s", "kube", "cash loan office", "CLO", "riverboat", "zorka", "unhot"}


@pytest.fixture
def glossary_model(table, entries):
    return retrofit.fit(table, Lexicon.from_dict(entries) | GLOSSARY)


def test_terms_are_appended_after_the_input_rows(glossary_model, table):
    assert glossary_model.index_to_key[: len(table)] == table.index_to_key
    assert set(glossary_model.index_to_key[len(table) :]) == ADDED_TERMS
    assert set(glossary_model.report.added) == ADDED_TERMS


@pytest.mark.parametrize(
    ("term", "neighbour"),
    [("k8s", "car"), ("kube", "automobile"), ("CLO", "lender"), ("riverboat", "water")],
)
def test_terms_are_initialised_from_links_and_parts(term, neighbour, glossary_model):
    assert glossary_model.similarity(term, neighbour) > 0.4


def test_term_with_only_an_antonym_separates_from_it(glossary_model):
    assert glossary_model.similarity("unhot", "hot") < 0.3


def test_term_is_found_as_the_user_spells_it(glossary_model):
    assert np.array_equal(glossary_model["Boiling"], glossary_model["boiling"])


def test_bundled_lexicon_and_its_saved_copy_add_no_rows(table):
    copy = Lexicon.from_dict({word: Lexicon.load("english")[word] for word in ("car", "hot")})
    assert len(retrofit.fit(table)) == len(retrofit.fit(table, copy)) == len(table)


def test_add_unknown_false_keeps_the_keys(table, entries):
    model = retrofit.fit(table, Lexicon.from_dict(entries) | GLOSSARY, add_unknown=False)
    assert model.index_to_key == table.index_to_key


def test_tagged_keys_keep_their_pattern(table, entries):
    tagged_table = {f"en_{word}": table[word] for word in table.index_to_key}
    model = retrofit.fit(tagged_table, entries | {"k8s": ["car"]}, pattern="en_{word}")
    assert model.index_to_key[-1] == "en_k8s"


def test_tagged_lexicon_is_rejected_instead_of_added(table):
    with pytest.raises(RetrofitError, match="pattern="):
        retrofit.fit(table, {"en_hot": ["en_warm"], "en_car": ["en_automobile"]})


def test_added_phrases_are_exported_with_underscores(glossary_model, tmp_path):
    glossary_model.export(tmp_path / "a.txt", rows="both")
    glossary_model.save_word2vec_format(tmp_path / "b.bin", binary=True)
    assert "cash_loan_office#0" in retrofit.load(tmp_path / "a.txt")
    assert "cash_loan_office" in retrofit.load(tmp_path / "b.bin")


def test_report_covers_each_source(glossary_model, tmp_path):
    base, glossary = glossary_model.report.sources
    assert (base.added, glossary.words, glossary.matched, glossary.added) == (0, 11, 4, 7)
    assert {*sum(glossary_model.report.unmatched.values(), [])} == ADDED_TERMS  # noqa: RUF017
    glossary_model.export(tmp_path / "a.safetensors")
    assert retrofit.load(tmp_path / "a.safetensors").report == glossary_model.report


def test_command_lists_unmatched_words(table, write_file, tmp_path, capsys):
    retrofit.export(table, vectors_path := tmp_path / "vectors.txt")
    lexicon_path = write_file("terms.csv", "word,synonyms\nhot,warm\ncar,k8s\n")
    arguments = [vectors_path, "-l", lexicon_path, "-o", tmp_path / "a.txt", "--unmatched"]
    main(["fit", *map(str, arguments)])
    output = capsys.readouterr().out
    assert "terms.csv\tk8s\n" in output
    assert "matched 3 of 4 words, added 1; no antonyms" in output
