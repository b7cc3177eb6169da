import pytest
from lucene_parser import parse_synonym_file

import retrofit
from retrofit.storage.synonym_file import write_synonym_rules

SPECIAL_TERMS = ["#tag", "C#", "1,000", "a=>b", "dir\\", "a\\,b", "x=", "crème brûlée"]


def test_syntax_characters_and_line_breaks_stay_text(tmp_path):
    write_synonym_rules(tmp_path / "rules.txt", {"#a": ["b,c", "d=>e", "f\\", "g\nh"]})
    assert (tmp_path / "rules.txt").read_text() == r"\#a => \#a, b\,c, d\=>e, f\\, g h" + "\n"


@pytest.mark.lucene
def test_lucene_reads_the_exported_rules(table, entries, tmp_path):
    vectors = {word: table[word] for word in table.index_to_key}
    vectors |= dict.fromkeys([*SPECIAL_TERMS, "++"], table["car"])
    entries |= {term: [{"synonyms": ["car", "++"]}] for term in SPECIAL_TERMS}
    path = tmp_path / "synonyms.txt"
    rules = retrofit.fit(vectors, entries).export_synonyms(path)
    assert set(SPECIAL_TERMS) <= rules.keys() & set(rules["car"])
    assert "++" not in path.read_text("utf-8")
    expected = [(word, term) for word, terms in rules.items() for term in (word, *terms)]
    assert parse_synonym_file(path) == expected
