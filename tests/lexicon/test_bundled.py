from retrofit import Lexicon


def test_bundled_wordnet_content():
    wordnet = Lexicon.load("wordnet")
    first = wordnet["bank"][0]
    assert (first["id"], first["broader"][0], first["frequency"]) == ("bank.n.01", "slope", 25)
    assert "definition" not in first
    assert len(set(wordnet.senses.id)) == 117_659  # the synsets of WordNet 3.0
    assert Lexicon.from_dict({"mouse": wordnet["mouse"]}).forms == {"mice": ["mouse"]}
    assert any("cold" in sense.get("antonyms", ()) for sense in wordnet["hot"])


def test_english_adds_links_but_no_senses():
    english, wordnet = Lexicon.load("english"), Lexicon.load("wordnet")
    assert english.words == wordnet.words
    assert english.senses is wordnet.senses
    added = english.links[english.links.weight < 1]
    assert len(added) == len(english.links) - len(wordnet.links) > 50_000
    assert (english.senses.head[added.target] == added.term).all()
    assert (english.senses.pos[added.target] == english.senses.pos[added.sense]).all()
    assert "rashness" in english["temerity"][0]["similar"]
