"""Times each public operation on one input, through Python and the command line."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import timing
from gensim.models import KeyedVectors

import retrofit
from retrofit import Lexicon
from retrofit.methods.registry import METHODS

_MAX_GENSIM_TEXT_ROWS = 45_000  # gensim needs 15 minutes for the largest table as text.
_GENSIM_SCRIPT_PREFIX = "from gensim.models import KeyedVectors; from sys import argv; "


class OperationSuite:
    def __init__(self, table: KeyedVectors, lexicon: Lexicon, directory: Path) -> None:
        self.table, self.lexicon, self.directory = table, lexicon, directory

    @cached_property
    def binary_path(self) -> Path:
        path = self.directory / "input.bin"
        retrofit.export(self.table, path)
        return path

    def time_fits(self) -> None:
        for method in METHODS:
            fit = partial(retrofit.fit, self.table, self.lexicon, method=method)
            timing.compare_calls(
                f"fit, `{method}`", fit, "product", create_product_call(self.table)
            )

    def time_files(self) -> None:
        for name, suffix in ("text", ".txt"), ("binary", ".bin"), ("`.kv`", ".kv"):
            path = self.directory / f"io-retrofit{suffix}"
            gensim_path = str(self.directory / f"io-gensim{suffix}")
            gensim_table = self.table
            if name == "text":
                gensim_table = retrofit.load(self.table, limit=_MAX_GENSIM_TEXT_ROWS)
            if suffix == ".kv":
                gensim_write = partial(gensim_table.save, gensim_path)
                gensim_read = partial(KeyedVectors.load, gensim_path)
            else:
                binary = name == "binary"
                gensim_write = partial(
                    gensim_table.save_word2vec_format, gensim_path, binary=binary
                )
                gensim_read = partial(KeyedVectors.load_word2vec_format, gensim_path, binary=binary)
            scale = len(self.table) / len(gensim_table)
            write = partial(retrofit.export, self.table, path)
            timing.compare_calls(f"write {name}", write, "gensim", gensim_write, scale)
            timing.compare_calls(
                f"read {name}", partial(retrofit.load, path), "gensim", gensim_read, scale
            )
            for output_path in self.directory.glob("io-*"):
                output_path.unlink()

    def time_queries(self) -> None:
        model, table = retrofit.fit(self.table, self.lexicon), self.table
        native_path = self.directory / "model.safetensors"
        timing.compare_calls(
            "write native",
            partial(model.export, native_path),
            "gensim `save`, words only",
            partial(table.save, str(self.directory / "plain.kv")),
        )
        sense_key = model.sense_vectors.index_to_key[0]
        timing.compare_calls(
            "open native, get a sense",
            lambda: retrofit.load(native_path)[sense_key],
            "gensim, binary",
            partial(KeyedVectors.load_word2vec_format, str(self.binary_path), binary=True),
        )

        words = table.index_to_key[:1000]
        for name, query, word_count in (
            ("1,000 x `[]`", lambda vectors, word: vectors[word], 1000),
            (
                "1,000 x `similarity`",
                lambda vectors, word: vectors.similarity(word, words[0]),
                1000,
            ),
            ("10 x `most_similar`", lambda vectors, word: vectors.most_similar(word), 10),
        ):
            call = partial(_query_words, query, model, words[:word_count])
            gensim_call = partial(_query_words, query, table, words[:word_count])
            timing.compare_calls(name, call, "gensim", gensim_call)
        gensim_loop = partial(_query_words, KeyedVectors.most_similar, table, words[:50])
        batch = partial(model.most_similar_batch, words)
        timing.compare_calls(
            "`most_similar_batch` of 1,000", batch, "gensim's loop", gensim_loop, 20
        )

        gensim_similarity = partial(_query_pairs, table.similarity, words)
        max_similarity = partial(_query_pairs, model.max_similarity, words)
        timing.compare_calls(
            "1,000 x `max_similarity`", max_similarity, "gensim `similarity`", gensim_similarity
        )
        timing.compare_calls(
            "1,000 x `disambiguate`",
            lambda: [model.disambiguate(word, words[500:520]) for word in words],
            "gensim `similarity`",
            gensim_similarity,
        )
        blocks = np.array_split(table.vectors, 1 + len(table) // 8000)
        timing.compare_calls(
            "`induce_senses` of 1,000",
            partial(retrofit.induce_senses, table, words),
            "their product with the table",
            lambda: [(table[words] @ block.T).shape for block in blocks],
        )

    def time_commands(self) -> None:
        """Uses the bundled WordNet. The baseline is a script that only loads the input."""
        input_path = self.binary_path
        script = _GENSIM_SCRIPT_PREFIX + "KeyedVectors.load_word2vec_format(argv[1], binary=True)"
        (baseline,) = timing.measure_best(timing.create_python_call("-c", script, input_path))
        model_path, output_path = self.directory / "model.safetensors", self.directory / "out.bin"
        fit_arguments = "fit", input_path, "--rows", "words", "-o", output_path
        commands = {f"fit -m {method}": (*fit_arguments, "-m", method) for method in METHODS} | {
            "fit, to native": ("fit", input_path, "-o", model_path),
            "convert": ("convert", input_path, "-o", output_path),
            "evaluate": ("evaluate", model_path),
            "similar": ("similar", model_path, "bank"),
            "senses": ("senses", model_path, "bank"),
            "disambiguate": ("disambiguate", model_path, "bank", "the bank of the river"),
            "induce": ("induce", model_path, "bank", "-o", self.directory / "induced.csv"),
            "plot": ("plot", model_path, "bank", "-o", self.directory / "bank.png"),
            "--help": ("--help",),
        }
        for name, arguments in commands.items():
            result = timing.measure_once(timing.create_cli_call(*arguments))
            timing.print_comparison(
                f"`retrofit {name}`", result, "gensim loads the input", baseline.seconds
            )


def create_product_call(table: KeyedVectors) -> timing.Call:
    """The baseline of a fit: one float32 product of the table with a square matrix."""
    square_matrix = np.ones((table.vector_size, table.vector_size), np.float32)
    return lambda: table.vectors @ square_matrix


def time_text_to_text_fit(path: Path, directory: Path) -> None:
    output_path = directory / "out.txt"
    script = "KeyedVectors.load_word2vec_format(argv[1]).save_word2vec_format(argv[2])"
    timing.compare_calls(
        "`retrofit fit`, text to text",
        timing.create_cli_call("fit", path, "-o", output_path),
        "gensim loads and saves",
        timing.create_python_call("-c", _GENSIM_SCRIPT_PREFIX + script, path, output_path),
    )


def time_induction(table: KeyedVectors) -> None:
    block_size = 1024
    vectors, buffer = table.vectors, np.empty((block_size, len(table)), np.float32)

    def multiply_in_blocks() -> None:
        for block in np.split(vectors, range(block_size, len(vectors), block_size)):
            np.matmul(block, vectors.T, out=buffer[: len(block)])

    induction, single_product, blockwise_product = timing.measure_best(
        partial(retrofit.induce_senses, table),
        lambda: vectors @ vectors.copy().T,
        multiply_in_blocks,
    )
    name = "`induce_senses`, every word"
    timing.print_comparison(
        name, induction, "all-pairs product, in one call", single_product.seconds
    )
    timing.print_comparison(
        name, induction, "the same, in blocks with one buffer", blockwise_product.seconds
    )


def _query_words(query: Callable, vectors: KeyedVectors, words: list[str]) -> list:
    return [query(vectors, word) for word in words]


def _query_pairs(similarity: Callable, words: list[str]) -> list:
    return list(map(similarity, words, reversed(words)))
