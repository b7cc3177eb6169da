"""Finds multiword lemmas, such as "gave up" and "credit cards", in a sequence of tokens."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import compress, count, islice
from operator import not_

from retrofit.linguistics.normalization import fold_word
from retrofit.wsd.lemmatizer import Lemmatizer

_MAX_CACHE_SIZE = 1 << 20

type Trie = dict[str, "Trie"]
_NO_WORDS: frozenset[str] = frozenset()
_END = ""  # The key that marks the end of a phrase in a trie node.


class _Cache[Key, Value](dict[Key, Value]):
    """Memoises `compute`. A hit costs a third of what it does in `functools.lru_cache`."""

    def __init__(self, compute: Callable[[Key], Value]) -> None:
        self._compute = compute

    def __missing__(self, key: Key) -> Value:
        if len(self) > _MAX_CACHE_SIZE:
            self.clear()
        value = self[key] = self._compute(key)
        return value


class PhraseMatcher:
    """`phrases` are folded. `lemmatizer` decides which inflections of them are valid."""

    def __init__(self, phrases: Iterable[str], lemmatizer: Lemmatizer) -> None:
        self._lemmatizer = lemmatizer
        self._trie: Trie = {}
        for phrase in phrases:
            node = self._trie
            for word in [*phrase.split(), _END]:
                node = node.setdefault(word, {})
        self._variants = _Cache(self._list_variants)
        self._second_words = _Cache(self._list_second_words)
        self._prefixes = _Cache(self._classify_prefix)

    def find_spans(self, tokens: list[str], offsets: list[int]) -> Iterator[tuple[int, int]]:
        """Yield (start, stop) of the leftmost longest phrases. None crosses one of `offsets`."""
        # This filter runs without Python frames once its caches are warm.
        second_words = map(self._second_words.__getitem__, tokens)
        next_variants = map(self._variants.__getitem__, islice(tokens, 1, None))
        is_start = map(not_, map(frozenset.isdisjoint, second_words, next_variants))
        stop = 0
        for start in compress(count(), is_start):
            if start < stop:
                continue
            for end in range(start + 2, offsets[bisect_right(offsets, start)] + 1):
                is_phrase, can_continue = self._prefixes[tuple(tokens[start:end])]
                if is_phrase:
                    stop = end
                if not can_continue:
                    break
            if stop > start:
                yield start, stop

    def _list_variants(self, token: str) -> tuple[str, ...]:
        word = fold_word(token)
        return tuple(filter(None, (word, *self._lemmatizer.list_word_lemmas(word))))

    def _list_second_words(self, token: str) -> frozenset[str]:
        nodes = [self._trie[word] for word in self._variants[token] if word in self._trie]
        return frozenset().union(*nodes) if nodes else _NO_WORDS

    def _classify_prefix(self, tokens: tuple[str, ...]) -> tuple[bool, bool]:
        """Whether `tokens` are a phrase with senses, and whether a longer one starts with them."""
        nodes = [self._trie]
        for token in tokens:
            nodes = [node[word] for node in nodes for word in self._variants[token] if word in node]
        is_phrase = any(_END in node for node in nodes)
        can_continue = any(len(node) > (_END in node) for node in nodes)
        return is_phrase and bool(self._lemmatizer.find_senses(" ".join(tokens))), can_continue
