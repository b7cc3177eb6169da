"""Word vectors that know synonyms from antonyms, with one vector for each sense of a word.

model = retrofit.fit("glove.6B.300d.txt")
model.most_similar("cheap")
model.senses("bank")
"""

from importlib import import_module
from typing import TYPE_CHECKING

from retrofit.errors import RetrofitError
from retrofit.utils.pickle_migration import register_moved_modules

if TYPE_CHECKING:
    from retrofit.api import export, fit, induce_senses, load
    from retrofit.applications.sentence_comparison import SentenceComparison
    from retrofit.evaluation import compare, evaluate
    from retrofit.lexicon.lexicon import Lexicon
    from retrofit.model.sense import Sense
    from retrofit.vectors import SenseVectors

__version__ = "0.1.0"
__all__ = [
    "Lexicon",
    "RetrofitError",
    "Sense",
    "SenseVectors",
    "SentenceComparison",
    "compare",
    "evaluate",
    "export",
    "fit",
    "induce_senses",
    "load",
]

# Imported on first use: gensim takes a second to import, and most commands never need it.
_MODULES = {
    **dict.fromkeys(("export", "fit", "induce_senses", "load"), "api"),
    **dict.fromkeys(("compare", "evaluate"), "evaluation"),
    "Lexicon": "lexicon.lexicon",
    "Sense": "model.sense",
    "SenseVectors": "vectors",
    "SentenceComparison": "applications.sentence_comparison",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'retrofit' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"retrofit.{_MODULES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__


register_moved_modules()
