import numpy as np

from retrofit.linguistics._stems import StemIndex
from retrofit.linguistics.normalization import FoldedWords


def test_pairs_with_equal_suffixes_share_rule_hash():
    words = ["deny", "reply", "abc1", "denied", "replied", "replying", "abc12"]
    folded_words = FoldedWords(words)
    index = StemIndex(folded_words.code_points, folded_words.offsets, np.arange(3, dtype=np.int32))
    forms, lemmas, rule_hashes, length_differences = index.find_pairs(3, len(words)).tolist()
    assert (forms, lemmas, length_differences) == ([3, 4, 5], [0, 1, 1], [2, 2, 3])
    assert rule_hashes[0] == rule_hashes[1] != rule_hashes[2]
