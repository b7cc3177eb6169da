import numpy as np
import pytest
from scipy.stats import spearmanr

import retrofit
from retrofit.evaluation.benchmarks import Benchmark

ROWS = [
    ("hot", "warm", 8.5),
    ("hot", "cold", 1),
    ("bank", "loan", 6.25),
    ("car", "river", 0.5),
    ("car", "river", 0.75),
    ("bank", "absent", 3),
]
GOLD = [score for _, _, score in ROWS]


def format_rows(template):
    return "".join(template.format(*row) for row in ROWS)


@pytest.fixture
def benchmark_path(write_file):
    return write_file("pairs.txt", format_rows("{} {} {}\n"))


def test_each_measure_is_spearman_over_the_covered_pairs(model, benchmark_path):
    results = retrofit.evaluate(model, benchmark_path)
    measures = {
        "cosine": model.similarity,
        "maxsim": model.max_similarity,
        "avesim": model.avg_similarity,
    }
    for name, measure in measures.items():
        expected = spearmanr([measure(a, b) for a, b, _ in ROWS[:5]], GOLD[:5]).statistic
        score = results.score(name)
        assert (score.spearman, score.covered, score.pairs) == (pytest.approx(expected), 5, 6)
    assert (results.score(part="linked").pairs, results.score(part="unlinked").pairs) == (2, 4)


def test_unknown_mean_imputes_the_mean_vector(table, benchmark_path):
    score = retrofit.evaluate(table, benchmark_path, unknown="mean").score()
    table["absent"] = table.vectors.mean(axis=0)
    assert score == retrofit.evaluate(table, benchmark_path).score()
    assert score.covered == 6


def test_context_measures_and_pos_subsets(model, write_file):
    contexts = ["river water", "loan cash", "the", "fished boat", "interest", "cash deposit"]
    template = "{0}\tbank\t{1}\tlender\t{1}\t<b> bank </b> {2}\t<b> lender </b>\t{0}\n"
    text = "".join(map(template.format, range(6), "nnnnvv", contexts))
    results = retrofit.evaluate(model, write_file("scws.txt", text))
    similarities = [
        model.context_similarity("bank", f"bank {c}", "lender", "lender") for c in contexts
    ]
    assert results.score("context").spearman == pytest.approx(
        spearmanr(similarities, range(6)).statistic
    )
    assert (results.score("maxsimc", part="n").pairs, results.score(part="v").pairs) == (4, 2)


@pytest.mark.gensim
def test_default_scores_match_gensim_and_a_fit_is_significant():
    from gensim.test.utils import datapath

    benchmark = Benchmark.load("simlex999")
    words = sorted({occurrence.word for pair in benchmark.pairs for occurrence in pair})
    vectors = np.random.default_rng(0).normal(size=(len(words), 50))
    before = retrofit.load(dict(zip(words, vectors, strict=True)))
    results = retrofit.compare({"before": before, "after": retrofit.fit(before), "same": before})
    expected = before.evaluate_word_pairs(datapath("simlex999.txt"), case_insensitive=False)[1][0]
    first, after, same = (
        results.score(benchmark="simlex999", table=name) for name in ("before", "after", "same")
    )
    assert first.spearman == pytest.approx(expected, abs=1e-4)
    assert (first.significant, after.significant, same.significant) == (None, True, False)
    assert f"{after.spearman:.3f}*" in str(results)
    assert results.score(benchmark="wordsim353", table="same").pairs == 353


def test_pairs_of_identical_words_tie(model, write_file):
    rows = [*((word, word, 9 + n / 100) for n, word in enumerate(model.index_to_key)), *ROWS[:5]]
    path = write_file("identical.txt", "".join("{} {} {}\n".format(*row) for row in rows))
    results = retrofit.evaluate(model, path)
    for name, measure in ("cosine", model.similarity), ("maxsim", model.max_similarity):
        similarities = [1 if a == b else measure(a, b) for a, b, _ in rows]
        expected = spearmanr(similarities, [gold for *_, gold in rows]).statistic
        assert results.score(name).spearman == pytest.approx(expected)
