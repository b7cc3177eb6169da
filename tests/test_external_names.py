"""Names that stored files and users' programs contain. A rename must not change them."""

import inspect
import json

import pytest
from safetensors.numpy import load_file

import retrofit
from retrofit import Lexicon, RetrofitError
from retrofit.cli import main
from retrofit.lexicon.schema import Relation
from retrofit.linguistics.parts_of_speech import PARTS_OF_SPEECH


def test_native_tensor_names_and_report_keys(large_dataset, tmp_path):
    retrofit.fit(*large_dataset).export(tmp_path / "a.safetensors")
    tensors = load_file(tmp_path / "a.safetensors")
    assert set(tensors) == {
        *("keys", "vectors", "details", "rows", "senses", "sense_vectors", "origin", "text"),
        *("matrix", "offset", "sense.head", "sense.pos", "sense.frequency", "sense.incidental"),
        *("sense.layer", "sense.id", "sense.definition", "link.sense", "link.term"),
        *("link.relation", "link.weight", "link.target"),
        *("row_checksums.vectors", "row_checksums.sense_vectors", "row_checksums.origin"),
    }
    assert list(json.loads(tensors["details"].tobytes())[2]) == [
        *("method", "settings", "lexicon", "words", "dimension", "senses", "lexicon_words"),
        *("matched", "matched_exactly", "missing_examples", "links_used", "left_out"),
        *("before", "after", "sources", "added"),
    ]


def test_stored_integer_codes_and_relation_names():
    assert PARTS_OF_SPEECH == (None, "n", "v", "a", "r")
    assert [(relation.value, relation.label, relation.field) for relation in Relation] == [
        (0, "synonym", "synonyms"),
        (1, "similar", "similar"),
        (2, "broader", "broader"),
        (3, "narrower", "narrower"),
        (4, "derived", "derived"),
        (5, "related", "related"),
        (6, "antonym", "antonyms"),
        (7, "indirect_antonym", "indirect_antonyms"),
    ]


@pytest.mark.parametrize(
    ("method", "names"),
    [
        ("contrast", "strength relations freeze epochs add_unknown"),
        ("ns-sv", "epochs learning_rate unknown_weight add_unknown exact"),
        ("ns-sv-sum", "epochs learning_rate unknown_weight add_unknown exact"),
        ("senseasim", "head_weight terms relations"),
        ("faruqui", "epochs relations"),
        ("gensense", "epochs relations"),
    ],
)
def test_method_option_names(method, names, table, entries):
    settings = retrofit.fit(table, entries, method=method).report.settings
    assert list(settings) == [*names.split(), "seed", "pattern"]


def test_function_option_names(table, tmp_path):
    with pytest.raises(
        RetrofitError, match=r"from: rows, header, unit, spaces, neighbours, format\."
    ):
        retrofit.export(table, tmp_path / "a.txt", unknown_option=1)
    with pytest.raises(RetrofitError, match=r"from: neighbours, links, terms, seed, workers\."):
        retrofit.induce_senses(table, unknown_option=1)
    assert list(inspect.signature(Lexicon.load).parameters)[:3] == ["source", "antonyms", "format"]


def test_command_names_and_json_keys(model, write_file, tmp_path, capsys):
    with pytest.raises(SystemExit):
        main(["--help"])
    commands = {"fit", "evaluate", "similar", "senses", "disambiguate", "induce", "convert", "plot"}
    assert commands <= set(capsys.readouterr().out.split())
    model.export(path := str(tmp_path / "a.safetensors"))
    main(["senses", path, "bank", "--json"])
    assert list(json.loads(capsys.readouterr().out)["bank"][0]) == [
        *("key", "pos", "synonyms", "antonyms", "label", "prior", "id", "definition", "nearest"),
        *("description", "wordnet_key"),
    ]
    main(["evaluate", path, "-b", str(write_file("pairs.txt", "hot warm 9\n")), "--json"])
    assert list(json.loads(capsys.readouterr().out)[0]) == [
        *("table", "benchmark", "part", "measure", "spearman", "covered", "pairs"),
        *("difference", "threshold", "significant"),
    ]
