import gzip

import pytest
from fuzzing import assert_loads_or_raises_retrofit_error, byte_edits
from hypothesis import given
from hypothesis import strategies as st
from sense_corpus_samples import CORPUS_XML, GOLD_KEYS, write_corpus

from retrofit import RetrofitError
from retrofit.evaluation.scoring import load_benchmark


def test_documents_and_instances_are_read(write_file):
    benchmark = load_benchmark(write_corpus(write_file))
    assert [len(document[0]) for document in benchmark.documents] == [3, 3]
    assert benchmark.instances[0] == (1, "car", "n", "one", {"car%1:06:00::", "car%1:06:01::"})
    assert benchmark.instances[2][:4] == (3, "lender", "n", "two")


def test_compression_and_windows_text_give_the_same_instances(write_file):
    expected = load_benchmark(write_corpus(write_file)).instances
    write_file("y.gold.key.txt", "\ufeff" + GOLD_KEYS.replace("\n", "\r\n\r\n"))
    path = write_file("y.data.xml.gz", gzip.compress(CORPUS_XML.encode("utf-8-sig")))
    assert load_benchmark(path).instances == expected


def test_missing_key_file_is_named(write_file):
    with pytest.raises(RetrofitError, match=r"gold keys.*x\.gold\.key\.txt does not exist"):
        load_benchmark(write_file("x.data.xml", CORPUS_XML))


@pytest.mark.parametrize(
    ("xml", "gold_keys", "message"),
    [
        (CORPUS_XML[:200], GOLD_KEYS, r"x\.data\.xml is not well-formed XML .*line 6"),
        (CORPUS_XML.replace("UTF-8", "UTF-9"), GOLD_KEYS, "not well-formed"),
        ("<html/>", GOLD_KEYS, "has no <instance>"),
        (
            CORPUS_XML.replace(' lemma="car"', ""),
            GOLD_KEYS,
            r"one\.d0\.s0\.t0.*needs an id, a lemma",
        ),
        (CORPUS_XML.replace("DET", "ZZ"), GOLD_KEYS, r"x\.data\.xml: Unknown part of speech"),
        (CORPUS_XML, GOLD_KEYS.partition("\n")[2], r"'one\.d0\.s0\.t0' has no line in"),
        (CORPUS_XML, GOLD_KEYS + "id bn:00008364n", r"key\.txt, line 5: .*bn:00008364n"),
    ],
)
def test_invalid_corpus_is_an_error(xml, gold_keys, message, write_file):
    with pytest.raises(RetrofitError, match=message):
        load_benchmark(write_corpus(write_file, xml, gold_keys))


@given(st.sampled_from([("x.data.xml", CORPUS_XML), ("x.gold.key.txt", GOLD_KEYS)]), byte_edits)
def test_fuzz_sense_benchmark(write_file, file, edits):
    path, (name, content) = write_corpus(write_file), file
    assert_loads_or_raises_retrofit_error(
        lambda _: load_benchmark(path), path.with_name(name), content.encode(), edits
    )
