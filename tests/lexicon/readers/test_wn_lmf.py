import gzip

import pytest
from fuzzing import assert_loads_or_raises_retrofit_error, byte_edits
from hypothesis import given
from lmf_samples import BASE_LMF, EXTENSION_LMF

from retrofit import Lexicon, RetrofitError


def test_compressed_file(write_file):
    lexicon = Lexicon.load(write_file("tiny.xml.gz", gzip.compress(BASE_LMF.encode())))
    details = {"pos": "a", "id": "big", "frequency": 4, "definition": "de gran tamaño"}
    assert lexicon["grande"] == [
        {**details, "synonyms": ["enorme"], "antonyms": ["chico"], "forms": ["gran"]}
    ]


@pytest.mark.parametrize("members", ["s2 s1", "e2 e1"])
def test_members_attribute_orders_synset_words(members, write_file):
    content = (
        BASE_LMF.replace('id="big"', f'id="big" members="{members}"')
        .replace(
            '<Synset id="small" ili="" partOfSpeech="a"/>',
            '<Synset id="small"><SynsetRelation relType="hypernym" target="big"/></Synset>',
        )
        .replace('relType="antonym"', 'relType="other"')
    )
    assert Lexicon.load(write_file("a.xml", content))["chico"][0]["broader"] == ["enorme", "grande"]


def test_language_option_selects_one_lexicon(write_file):
    spanish = BASE_LMF[BASE_LMF.index("<Lexicon ") : BASE_LMF.index("</LexicalResource>")]
    italian = spanish.replace('"es"', '"it"').replace("chico", "piccolo")
    path = write_file("a.xml", BASE_LMF.replace(spanish, spanish + italian))
    assert Lexicon.load(path, language="it")["grande"][0]["antonyms"] == ["piccolo"]
    with pytest.raises(RetrofitError, match=r"mixes languages \(es, it"):
        Lexicon.load(path)
    with pytest.raises(RetrofitError, match="Choose from: es, it"):
        Lexicon.load(path, language="fr")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (EXTENSION_LMF, "needs its base lexicon.*'wn:extra'"),
        (BASE_LMF[:-30], "not well-formed.*line 1"),
        (BASE_LMF.replace('writtenForm="chico"', ""), "id='e3'> lacks 'writtenForm'"),
    ],
    ids=["extension", "truncated", "missing attribute"],
)
def test_invalid_file_raises(content, message, write_file):
    with pytest.raises(RetrofitError, match=message):
        Lexicon.load(write_file("a.xml", content))


@given(edits=byte_edits)
def test_fuzz_wn_lmf(edits, tmp_path):
    assert_loads_or_raises_retrofit_error(
        Lexicon.load, tmp_path / "a.xml", BASE_LMF.encode(), edits
    )
