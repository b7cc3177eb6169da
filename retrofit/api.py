"""The package's functions."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np

from retrofit import storage
from retrofit.fitting.pipeline import FitPipeline
from retrofit.lexicon.bundled import DEFAULT_LEXICON
from retrofit.lexicon.lexicon import Lexicon
from retrofit.methods.registry import DEFAULT_METHOD
from retrofit.numeric import parallel
from retrofit.storage.writing import validate_destination
from retrofit.utils.files import FilePath
from retrofit.utils.progress import configure_progress
from retrofit.utils.validation import validate_option_names
from retrofit.vectors import SenseVectors, wrap_table
from retrofit.wsd import induction


def fit(
    vectors: Any,
    lexicon: Any = DEFAULT_LEXICON,
    *,
    method: str = DEFAULT_METHOD,
    seed: int = 0,
    workers: int | None = None,
    progress: bool | None = None,
    pattern: str | None = None,
    **options: Any,
) -> SenseVectors:
    """Fit a table to a lexicon, and return a new table with senses. The input is not changed.

    `vectors` is a KeyedVectors, a gensim model, a mapping, or anything that `load` takes.
    `lexicon` is a Lexicon, or anything that `Lexicon.load` takes. `pattern` states the shape of
    tagged keys, such as "/c/en/{word}". `options` are the method's: see docs/methods.md.
    The result depends on `seed`, and never on `workers`.
    """
    pipeline = FitPipeline(method, seed, workers, pattern, **options)
    with configure_progress(progress):
        loaded_lexicon = Lexicon.load(lexicon)
        with parallel.limit_threads(workers):
            table = storage.read(vectors, lexicon=loaded_lexicon)
        return wrap_table(pipeline.fit(table, loaded_lexicon))


def load(
    source: Any,
    *,
    limit: int | None = None,
    format: str | None = None,
    encoding: str | None = None,
    words: Iterable[str] | None = None,
) -> Any:
    """Read vectors in any format of docs/formats.md and docs/models.md: a SenseVectors if the
    source has senses or is uncased, or gensim is not installed, otherwise a plain KeyedVectors.

    `limit` keeps the first words only. `format` overrules detection. For "hf:NAME", `words` are
    the words to add to the model's whole-word tokens. For "encoder:NAME", they are all the rows.
    """
    table = storage.read(source, limit=limit, format=format, encoding=encoding, words=words)
    if not isinstance(source, str | os.PathLike):  # a copy, so that neither can change the other
        table = table.take(np.arange(len(table.keys)))
    return wrap_table(table)


def induce_senses(
    vectors: Any,
    words: Iterable[str] | None = None,
    *,
    progress: bool | None = None,
    **options: Any,
) -> Lexicon:
    """A lexicon from the vectors alone, for `words` or for every word.

    A word's `neighbours=200` nearest words are each linked to their `links=10` nearest among them,
    and clustered. A sense lists its `terms=20` nearest. `seed` and `workers` are as in `fit`.
    """
    validate_option_names("option", options, induction.induce_senses.__kwdefaults__ or {})
    with configure_progress(progress):
        return induction.induce_senses(storage.read(vectors), words, **options)


def export(vectors: Any, path: FilePath, **options: Any) -> None:
    """Write any table to .safetensors, .txt, .vec, .bin, .kv or .npy, whole or not at all.

    Only .safetensors keeps senses as senses. For the others, `rows` is "words" (the default),
    "senses" or "both". `header=False` leaves out the count line, `unit=True` writes vectors of
    length 1, `spaces="_"` replaces spaces in keys, and `neighbours` sizes the .npy table.
    `format="model2vec"` writes a directory for model2vec's StaticModel.
    """
    sources = [vectors] if isinstance(vectors, str | os.PathLike) else []
    validate_destination(path, sources, options.get("format"))
    storage.write(storage.read(vectors), path, **options)
