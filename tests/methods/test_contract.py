"""The contract that every method must satisfy."""

import numpy as np
import pytest
import synthetic_data
from numpy.testing import assert_array_equal
from threadpoolctl import threadpool_limits

import retrofit
from retrofit import Lexicon, RetrofitError
from retrofit.methods.registry import METHODS

parametrize_methods = pytest.mark.parametrize("method", METHODS)


@parametrize_methods
def test_fit_preserves_keys_and_does_not_modify_input(method, table, entries):
    original_vectors = table.vectors.copy()
    table.vectors.setflags(write=False)
    model = retrofit.fit(table, entries, method=method)
    assert isinstance(model, type(table))
    assert model.index_to_key == table.index_to_key
    assert model.vectors.shape == original_vectors.shape
    model["new"] = np.ones(synthetic_data.DIMENSION)
    model.vectors[:] = 0
    assert_array_equal(table.vectors, original_vectors)
    assert "new" not in table


@parametrize_methods
def test_synonym_antonym_margin_increases(method, table, entries):
    model = retrofit.fit(table, entries, method=method)
    triples = [
        (word, sense["synonyms"][0], antonym)
        for word, (sense, *_) in entries.items()
        for antonym in sense.get("antonyms", ())
    ]

    def compute_margin(similarity):
        return np.mean(
            [
                similarity(word, synonym) - similarity(word, antonym)
                for word, synonym, antonym in triples
            ]
        )

    assert compute_margin(model.max_similarity) > compute_margin(table.similarity) + 0.02


@parametrize_methods
def test_result_is_independent_of_thread_count(method, large_dataset):
    first = retrofit.fit(*large_dataset, method=method, workers=1)
    with threadpool_limits(1):
        second = retrofit.fit(*large_dataset, method=method, workers=3)
    assert_array_equal(first.vectors, second.vectors)
    assert_array_equal(first.sense_vectors.vectors, second.sense_vectors.vectors)


@parametrize_methods
@pytest.mark.parametrize("layout", ["float16", "float64", "fortran", "memmap"])
def test_result_is_independent_of_input_layout(method, layout, table, entries, tmp_path):
    table.vectors = table.vectors.astype(np.float16).astype(np.float32)
    expected = retrofit.fit(table, entries, method=method)
    np.save(tmp_path / "rows.npy", table.vectors)
    if layout == "memmap":
        table.vectors = np.load(tmp_path / "rows.npy", mmap_mode="r")
    elif layout == "fortran":
        table.vectors = np.asfortranarray(table.vectors)
    else:
        table.vectors = table.vectors.astype(layout)
    model = retrofit.fit(table, entries, method=method)
    assert_array_equal(model.vectors, expected.vectors)
    assert model.report.before == expected.report.before


@parametrize_methods
def test_zero_rows_never_become_nan(method, table, entries):
    for word in "hot", "cars", "unlisted0":
        table[word] = np.zeros(synthetic_data.DIMENSION)
    model = retrofit.fit(table, entries, method=method)
    assert np.isfinite(model.vectors).all()
    assert np.isfinite(model.sense_vectors.vectors).all()
    assert not model["unlisted0"].any()
    assert model.similarity("unlisted0", "cold") == 0
    assert np.isfinite([score for _, score in model.most_similar(["unlisted0", "hot"])]).all()


@parametrize_methods
def test_two_words_and_one_dimension(method):
    model = retrofit.fit({"a": [1.0], "b": [2.0]}, {"a": ["b"]}, method=method)
    assert model.similarity("a", "b") == pytest.approx(1)


@pytest.mark.parametrize("method", [name for name in METHODS if name != "faruqui"])
def test_sense_number_is_lexicon_index(method, table):
    senses = [{"antonyms": ["absent"]}, {"synonyms": ["shore"]}, {"synonyms": ["lender"]}]
    model = retrofit.fit(table, {"bank": senses}, method=method)
    assert model.sense("bank#2").synonyms == ["lender"]
    assert model.similarity("bank#1", "shore") > model.similarity("bank#2", "shore")


def test_integer_keys():
    model = retrofit.fit({7: [1, 0.1], 3: [0.1, 1], 5: [1, 1]}, {7: [3]})
    assert model.index_to_key == [7, 3, 5]
    assert model.similarity(7, 3) > 0.4
    assert model.senses(7)[0].key == "7#0"


@pytest.mark.gensim
def test_fasttext_matches_only_vocabulary_words():
    from gensim.models import FastText

    fasttext_model = FastText([["hot", "warm", "cold"]] * 3, vector_size=8, min_count=1, bucket=50)
    report = retrofit.fit(fasttext_model, {"hot": ["warm", "toasty"]}).report
    assert (report.words, report.matched, report.added) == (4, 2, ("toasty",))


def test_match_priority_is_exact_then_separator_then_case():
    keys = ["Ice-Cream", "ice_cream", "Apple", "apple", "cafe\u0301", "B12", "b1", "food"]
    table = dict(zip(keys, np.eye(8), strict=True))
    lexicon = {word: ["food"] for word in ("ice cream", "apple", "caf\u00e9", "b12")}
    model = retrofit.fit(table, lexicon)
    assert [key for key in keys if model.senses(key)] == ["ice_cream", "apple", "cafe\u0301", "B12"]


def test_case_variants_share_row_of_uncased_table():
    lexicon = {"Turkey": ["country"], "turkey": ["bird"]}
    model = retrofit.fit(dict(zip(["turkey", "bird", "country"], np.eye(3), strict=True)), lexicon)
    assert [(sense.key, sense.synonyms) for sense in model.senses("turkey")] == [
        ("turkey#0", ["bird"]),
        ("Turkey#0", ["country"]),
    ]


@pytest.mark.parametrize(
    ("template", "pattern"),
    [("/c/en/{}", "/c/en/{word}"), ("en_{}", "en_{word}"), ("{}_NOUN", "{word}_*")],
)
def test_tagged_keys_require_pattern(template, pattern, table, entries):
    tagged_vectors = {template.format(word): table[word] for word in table.index_to_key}
    with pytest.raises(RetrofitError, match=r"Table keys.*Lexicon words") as error_info:
        retrofit.fit(tagged_vectors, entries)
    assert pattern in str(error_info.value)
    model = retrofit.fit(tagged_vectors, entries, pattern=pattern)
    assert model.similarity(template.format("hot"), template.format("cold")) < 0.3
    assert model.disambiguate("bank", "a loan of cash")[0][0].key == template.format("bank") + "#1"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"lexicon": {}}, "empty"),
        ({"lexicon": {"hot": []}}, "empty"),
        ({"lexicon": {"heiss": ["kochend"]}}, "no word"),
        ({"lexicon": "absent.csv"}, "absent.csv does not exist"),
        ({"vectors": "absent.txt"}, "absent.txt does not exist"),
        ({"vectors": {"hot": [1, 2], "warm": [np.nan, 1]}}, "'warm' has a NaN"),
        ({"vectors": {"hot": [1, 2], "warm": [1]}}, "'warm' must be a flat list of 2"),
        ({"vectors": 3}, "Cannot read vectors"),
        ({"method": "ns_sv"}, "Did you mean 'ns-sv'"),
        ({"epoch": 3}, "Did you mean 'epochs'"),
        ({"epochs": 0}, "epochs must be an integer"),
        ({"seed": -1}, "seed must be"),
        ({"workers": 0}, "workers must be"),
        ({"strength": 9}, "strength must be"),
        ({"relations": ["synonim"]}, "Did you mean 'synonym'"),
        ({"relations": ["broader"]}, "no links"),
        ({"freeze": ["absent"]}, "freeze names no word"),
        ({"method": "ns-sv", "learning_rate": 1e30}, "diverged"),
        ({"method": "ns-sv-sum", "learning_rate": 1e30}, "diverged"),
        ({"method": "ns-sv", "lexicon": {"hot": {"antonyms": ["cold"]}}}, "no synonyms"),
    ],
)
def test_invalid_arguments_raise(arguments, message, table, entries):
    with pytest.raises(RetrofitError, match=message):
        retrofit.fit(**{"vectors": table, "lexicon": entries} | arguments)


def test_report_counts_skipped_links(table):
    lexicon = Lexicon.from_dict(
        {"hot": {"synonyms": ["warm", "hot", "toasty"], "antonyms": ["cold"]}}
    )
    model = retrofit.fit(table, lexicon, add_unknown=False)
    report = model.report
    assert report.left_out == {
        "words listed as their own term": 1,
        "links to a word with no vector": 1,
    }
    assert report.before["antonyms"] == pytest.approx(table.similarity("hot", "cold"), abs=1e-5)
    assert report.after["synonyms"] == pytest.approx(model.similarity("hot", "warm"), abs=1e-5)
    assert "'toasty'" in str(report)


def test_title_case_lexicon_matches_lowercase_words_except_proper_names():
    keys = ["Apple", "Oracle", "Intel", "happy", "glad", "sad"]
    keys += [key.title() if key.islower() else key.lower() for key in keys]
    table = dict(zip(keys, np.eye(12), strict=True))
    title_case_lexicon = Lexicon.from_dict({"Happy": {"synonyms": ["Glad"], "antonyms": ["Sad"]}})
    model = retrofit.fit(
        table, title_case_lexicon | Lexicon.from_dict({"Apple": ["Oracle", "Intel"]})
    )
    assert [key for key in keys if model.senses(key)] == ["Apple", "happy"]
    assert model.similarity("happy", "glad") > 0.4


def test_each_merged_lexicon_must_match_and_last_reports_missing_words(table, entries, write_file):
    base_lexicon = Lexicon.from_dict(entries | {"hot": ["warm", "toasty"]})
    with pytest.raises(RetrofitError, match=r"mine.txt links no two words.*'zorka'"):
        retrofit.fit(table, base_lexicon | Lexicon.load(write_file("mine.txt", "zorka blorb")))
    model = retrofit.fit(
        table, base_lexicon | Lexicon.from_dict({"car": ["boat", "zorka"]}), add_unknown=False
    )
    assert model.report.missing_examples == ["zorka"]
