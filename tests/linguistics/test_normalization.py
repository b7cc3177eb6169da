import numpy as np

from retrofit.linguistics.normalization import FoldedWords, KeyPattern, fold_word


def test_folded_words_match_fold_word():
    words = ["Ice_Cream", "", "CAFE\u0301", "\u0130stanbul", "x-ray"]
    folded_words = FoldedWords(words)
    assert folded_words.get_words(np.arange(5)) == [fold_word(word) for word in words]
    assert folded_words.find_shared_indices(FoldedWords(["X ray", "caf\u00e9"])).tolist() == [2, 4]


def test_key_pattern_extracts_word():
    pattern = KeyPattern("en/{word}_*")
    assert pattern.extract_word("en/ice_cream_NOUN") == "ice_cream"
    assert pattern.extract_word("de/Eis_NOUN") is None
