"""Small sample files: a lexicon in each format, and a table of two vectors."""

import numpy as np
from numpy.testing import assert_array_equal

# Each lists "large" and "huge" as synonyms of "big". Some also list the antonym "small".
LEXICONS = {
    "sheet.csv": 'word,synonyms,antonyms\nbig,"large, huge",small\ncafé,bistro,\n',
    "mine.json": (
        '{"big": [{"synonyms": ["large", "huge"], "antonyms": ["small"]}],\n"café": ["bistro"]}'
    ),
    "solr.txt": "# sizes\nbig => large, huge\ncafé, bistro\n",
    "lists.txt": "big large huge\ncafé bistro\n",
    "pairs.txt": "big large\ncafé bistro\nbig huge\n",
    "ontology.txt": "big%0#1.0 large%0#1.0 huge%1#1\ncafé%0#1.0 bistro%0#1.0\n",
    "mythes.dat": "UTF-8\nbig|1\n(adj)|large|huge|small (antonym)\ncafé|1\n(noun)|bistro\n",
    "inventory.csv": "word\tcid\tcluster\nbig\t0\tlarge:1, huge:1\ncafé\t0\tbistro:1\n",
    "wiktionary.jsonl": (
        '{"word": "big", "lang_code": "en", "antonyms": [{"word": "small"}], "senses": '
        '[{"glosses": ["of size"], "synonyms": [{"word": "large"}, {"word": "huge"}]}]}\n'
        '{"word": "café", "lang_code": "en", "senses": [{"synonyms": [{"word": "bistro"}]}]}\n'
    ),
}

WORD2VEC_TEXT = b"2 2\ncat 0.5 1.5\ndog 2.5 3.5\n"
VECTORS = np.array([[0.5, 1.5], [2.5, 3.5]], np.float32)


def encode_word2vec_binary(keys=(b"cat", b"dog"), count=2, end=b"\n"):
    records = (key + b" " + row.tobytes() + end for key, row in zip(keys, VECTORS, strict=True))
    return b"%d 2\n" % count + b"".join(records)


def assert_matches_sample(table):
    assert table.index_to_key == ["cat", "dog"]
    assert_array_equal(table.vectors, VECTORS)
