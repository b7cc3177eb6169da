import pytest

from retrofit import Lexicon, RetrofitError
from retrofit.lexicon.bundled import WORDNET_PATH


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Permission is granted to use this file\nfor any purpose and without fee\n", "prose"),
        ("Der Hund schläft im Garten.\nDie Katze jagt eine Maus.\n", "prose"),
        ("Il pleut, et le vent souffle fort.\nDemain, nous irons tous ensemble.\n", "prose"),
        ("今天下雨，我们在家。\n明天天晴，我们出门。\n", "not a word"),
        ("000001,1,0,1,0,0,0,(),医者,,\n000001,1,0,2,0,0,0,(),医師,,\n", "'000001'.*ids"),
        ("1 sofa couch\n2 rug carpet\n", "'1'.*ids"),
        ("big adj large\ncar noun auto\n", "'adj'.*tags"),
        ("big\tlarge\tSYN\nhot\tcold\tANT\n", "'SYN'.*tags"),
        ("big large 9\nhot warm 7\n", "'9'.*numbers"),
        ("big large:0.9 huge:0.7\n", "'large:0.9'"),
        ("big;large;huge\n", "header row"),
        ("big\tlarge, huge\tsmall\n", "no header"),
        ("- big, large\n- hot, warm\n", "'- big'"),
        ('@prefix skos: <http://example.org/> .\nex:c1 skos:prefLabel "sofa"@en .\n', "SKOS"),
        ("00000011-n\tspa:lemma\tsofá\n00000011-n\tspa:lemma\tdiván\n", "Multilingual"),
        ("[JJ] ||| big ||| large ||| PPDB2.0Score=3.5 ||| 0-0 ||| Equivalence\n", "PPDB"),
        ('{"the": 0, "cat": 1}', "'0'.*numbers"),
        ('{"cat": "A small domesticated animal."}', "prose"),
    ],
)
def test_other_text_is_refused(text, message, write_file):
    with pytest.raises(RetrofitError, match=f"a.txt, line 1: .*{message}.*Supported formats"):
        Lexicon.load(write_file("a.txt", text))


def test_licence_is_refused():
    with pytest.raises(RetrofitError, match=r"LICENSE, line \d+: .*Supported formats"):
        Lexicon.load(WORDNET_PATH.with_name("WORDNET-LICENSE"))


@pytest.mark.parametrize(
    ("text", "head", "terms"),
    [
        ("above over higher upper\n", "above", ["over", "higher", "upper"]),
        ("street, st.\ndoctor, dr.\n", "street", ["st."]),
        ("c++, cpp\n.net, dotnet\nAT&T, att\n", "c++", ["cpp"]),
        ("usa, united states of america\n", "usa", ["united states of america"]),
        ("1,800 1800\nbig large\nhot warm\n", "1,800", ["1800"]),
    ],
)
def test_unusual_terms_are_accepted(text, head, terms, write_file):
    assert Lexicon.load(write_file("a.txt", text))[head] == [{"synonyms": terms}]


def test_explicit_format_skips_validation(write_file):
    lexicon = Lexicon.load(write_file("a.txt", "1, one\n2, two\n"), format="solr")
    assert lexicon["1"] == [{"synonyms": ["one"]}]


@pytest.mark.parametrize(
    "text",
    [
        "Name: demo\nVersion: 0.1.0\nLicense: MIT\nAuthor: Jane Doe\nSummary: Word vectors\n",
        "Wheel-Version: 1.0\nGenerator: setuptools\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "title = Thesaurus\nauthor = Jane\nlanguage = English\n",
        '{\n"name": "demo",\n"version": "beta",\n"license": "MIT"\n}\n',
    ],
)
def test_metadata_file_is_refused(text, write_file):
    with pytest.raises(RetrofitError, match=r"line [12]: .* is a metadata field"):
        Lexicon.load(write_file("a.txt", text))


@pytest.mark.parametrize(
    ("text", "format"),
    [
        ("title: heading\nbig: large\n", None),
        ("title: heading, caption\nauthor: writer, novelist\n", None),
        ("title heading\nauthor writer\n", None),
        ("title: heading\nauthor: writer\n", "lists"),
    ],
)
def test_metadata_field_names_can_be_headwords(text, format, write_file):
    lexicon = Lexicon.load(write_file("a.txt", text), format=format)
    assert lexicon["title"][0]["synonyms"][0] == "heading"
