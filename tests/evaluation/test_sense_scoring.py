import json
import math

import numpy as np
import pytest
import synthetic_data
from scipy import stats
from sense_corpus_samples import CORPUS_XML, write_corpus

import retrofit
from retrofit import RetrofitError
from retrofit.cli import main
from retrofit.evaluation.statistics import compute_critical_f1_difference


@pytest.fixture(scope="module")
def wordnet_model():
    return retrofit.fit(synthetic_data.build_dataset()[0], "wordnet")


def test_scores_count_wrong_and_unanswered_instances(wordnet_model, write_file):
    results = retrofit.evaluate(wordnet_model, write_corpus(write_file))
    # "lender" has a wrong gold key, the table lacks "aardvark", and "zzz" needs its lemma.
    for measure in "sentence", "document":
        score = results.score(measure)
        assert (score.covered, score.pairs, score.accuracy) == (3, 4, 0.5)
        assert score.f1 == pytest.approx(4 / 7)
        assert math.isnan(score.spearman)
    assert results.score("untagged").covered == 2
    assert results.score("first-sense").f1 == 0.75
    accuracies = {score.part: score.accuracy for score in results if score.measure == "sentence"}
    assert accuracies == pytest.approx({"all": 0.5, "n": 1 / 3, "v": 1, "one": 1, "two": 0})


def test_empty_texts_and_sentences_are_ignored(wordnet_model, write_file):
    xml = CORPUS_XML.replace("</corpus>", "<text/><text><sentence/></text></corpus>")
    results = retrofit.evaluate(wordnet_model, write_corpus(write_file, xml))
    assert results.score("document").accuracy == 0.5


def test_compare_tests_later_tables(wordnet_model, write_file):
    vectors = synthetic_data.build_dataset()[0]
    larger_model = retrofit.fit(vectors | {"aardvark": vectors["unlisted0"] + 0.1}, "wordnet")
    results = retrofit.compare({"a": wordnet_model, "b": larger_model}, write_corpus(write_file))
    assert results.score("sentence", table="a").difference is None
    score = results.score("sentence", table="b")
    assert score.difference == pytest.approx(0.75 - 4 / 7)
    assert score.significant is False


def test_threshold_equals_the_paired_t_test_for_distinct_lemmas():
    first, second = np.random.default_rng(0).random((2, 50)) < 0.7
    outcomes = (np.c_[is_correct, np.ones(50, bool)] for is_correct in (first, second))
    interval = stats.ttest_rel(first * 1.0, second * 1.0).confidence_interval()
    threshold = compute_critical_f1_difference(*outcomes, np.arange(50))
    assert threshold == pytest.approx((interval.high - interval.low) / 2)


def test_table_without_wordnet_senses_is_an_error(table, model, write_file):
    with pytest.raises(RetrofitError, match="table 1 has no senses"):
        retrofit.evaluate(table, write_corpus(write_file))
    with pytest.raises(RetrofitError, match=r"table 1 has no WordNet 3\.0 senses"):
        retrofit.evaluate(model, write_corpus(write_file))


def test_command_scores_both_kinds_of_benchmark(wordnet_model, write_file, tmp_path, capsys):
    wordnet_model.export(model_path := tmp_path / "model.safetensors")
    pairs_path = write_file("pairs.txt", "hot warm 9\nhot cold 1\ncar cars 8\n")
    command = ["evaluate", str(model_path), f"-b{pairs_path}", f"-b{write_corpus(write_file)}"]
    assert main(command) == 0
    header, first_row, *_ = capsys.readouterr().out.split("\n\n")[1].splitlines()
    assert header.split()[4:] == ["sentence", "document", "untagged", "first-sense"]
    assert first_row.split()[-5:] == ["3/4", "0.571", "0.571", "0.333", "0.750"]
    assert main([*command, "--json"]) == 0
    records = json.loads(capsys.readouterr().out)
    assert list(records[-1]) == [*records[0], "accuracy", "f1"]
