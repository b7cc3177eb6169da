import pytest
from fuzzing import assert_loads_or_raises_retrofit_error, byte_edits
from hypothesis import given

from retrofit import Lexicon, RetrofitError

SENSES = r"""% A comment
s(200000003,1,'bank',v,1,2).
s(200000003,2,'deposit',v,2,0).
s(100000002,1,'bank',n,2,20).
s(100000002,2,'lender''s office, U.S.',n,1,0).
s(100000001,1,'bank',n,1,25).
s(100000001,2,'water\'s_edge',n,1,0).
s(300000004,1,'galore(ip)',s,1).
s(300000004,2,'Many',s,1,0).
"""


def test_senses_are_ordered_by_part_of_speech_and_number(write_file):
    lexicon = Lexicon.load(write_file("wn_s.pl", SENSES))
    assert lexicon["bank"] == [
        {"pos": "n", "id": "100000001", "frequency": 25, "synonyms": ["water's edge"]},
        {"pos": "n", "id": "100000002", "frequency": 20, "synonyms": ["lender's office, U.S."]},
        {"pos": "v", "id": "200000003", "frequency": 2, "synonyms": ["deposit"]},
    ]
    assert lexicon["galore"] == [{"pos": "a", "id": "300000004", "synonyms": ["Many"]}]
    assert lexicon["Many"][0]["incidental"]


def test_names_are_not_incidental_without_corpus_counts(write_file):
    path = write_file("synonyms.txt", "s(1,1,'TV',n,1,0).\ns(1,2,'telly',n,1,0).\n")
    assert Lexicon.load(path)["TV"] == [{"pos": "n", "id": "1", "synonyms": ["telly"]}]


@pytest.mark.parametrize(
    ("content", "message"),
    [("hyp(100001930,100001740).\n", "line 1: .*hyp.*wn_s.pl"), (SENSES[:-9], "line 9: .*Many")],
    ids=["other operator", "truncated"],
)
def test_other_lines_raise(content, message, write_file):
    with pytest.raises(RetrofitError, match=message):
        Lexicon.load(write_file("wn.pl", content))


@given(edits=byte_edits)
def test_fuzz_wordnet_prolog(edits, tmp_path):
    assert_loads_or_raises_retrofit_error(
        Lexicon.load, tmp_path / "wn_s.pl", SENSES.encode(), edits
    )
