"""A fit from end to end: read, align, run the method, assemble."""

import inspect
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from retrofit.errors import create_divergence_error
from retrofit.fitting.reporting import build_report
from retrofit.fitting.unknown_terms import add_unknown_terms
from retrofit.lexicon.base import BaseLexicon
from retrofit.methods.interface import MethodInput, MethodResult
from retrofit.methods.registry import DEFAULT_METHOD, get_method
from retrofit.model.alignment import Alignment
from retrofit.model.fit_result import FitResult
from retrofit.model.pruning import prune_lexicon
from retrofit.model.report import Report
from retrofit.model.table import EmbeddingTable
from retrofit.numeric import parallel
from retrofit.numeric.arrays import as_object_array, mark_run_starts
from retrofit.numeric.row_operations import compute_norms, quantize_directions
from retrofit.utils import validation


class FitPipeline:
    """A method and its settings, validated by name before any file is read."""

    def __init__(
        self,
        method: str = DEFAULT_METHOD,
        seed: int = 0,
        workers: int | None = None,
        pattern: str | None = None,
        **options: Any,
    ) -> None:
        self.method, self.workers, self.pattern = method, workers, pattern
        self.run = get_method(method)
        self.settings = _resolve_settings(self.run, method, options)
        self.seed = validation.validate_integer("seed", seed, 0)
        add_unknown = validation.validate_boolean(
            "add_unknown", self.settings.get("add_unknown", False)
        )
        self._adds_terms = add_unknown and method == "contrast"  # ns-sv adds its own rows.

    def fit(self, table: EmbeddingTable, lexicon: BaseLexicon) -> EmbeddingTable:
        with parallel.limit_threads(self.workers), ThreadPoolExecutor(1) as executor:
            source = (
                add_unknown_terms(table, lexicon, self.pattern, self.seed)
                if self._adds_terms
                else table
            )
            # Alignment uses one core, so another can quantise meanwhile.
            input_codes = executor.submit(copy_context().run, quantize_directions, source.vectors)
            if parallel.get_worker_count() == 1:
                input_codes.result()
            method_input = MethodInput.prepare(source, lexicon, self.seed, self.pattern)
            with np.errstate(over="ignore", invalid="ignore"):
                method_result = self.run(method_input, **self.settings)
            alignment = method_input.alignment
            result = _assemble_table(source, alignment, method_result)
            settings = _convert_to_json_types(
                {**self.settings, "seed": self.seed, "pattern": self.pattern}
            )
            report = build_report(
                source, len(table.keys), alignment, method_result, self.method, settings
            )
            codes = input_codes.result()
            fit = _build_fit_result(source, result, alignment, method_result, report, codes)
            result.fit = prune_lexicon(fit)
        return result


def _resolve_settings(
    run: Callable[..., MethodResult], method: str, options: dict[str, Any]
) -> dict[str, Any]:
    _, *parameters = inspect.signature(run).parameters.values()
    defaults = {parameter.name: parameter.default for parameter in parameters}
    validation.validate_option_names(f"{method} option", options, defaults)
    return defaults | {k: list(v) if isinstance(v, Iterator) else v for k, v in options.items()}


def _convert_to_json_types(settings: dict[str, Any]) -> dict[str, Any]:
    def convert_value(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if value is None or isinstance(value, str | int | float):
            return value
        return sorted(map(str, value))

    return {name: convert_value(value) for name, value in settings.items()}


def _assemble_table(
    source: EmbeddingTable, alignment: Alignment, method_result: MethodResult
) -> EmbeddingTable:
    # Every row that a method trains is part of a sense, so this finds any that overflowed.
    if not np.isfinite(compute_norms(method_result.sense_vectors)).all():
        raise create_divergence_error()
    table = source.copy_with(vectors=method_result.vectors, notes={}, subwords=None)
    new_words = method_result.new_words
    keys = [alignment.lexicon.words[word] for word in new_words]
    return table.append_rows(keys, np.array(list(new_words.values())))


def _build_fit_result(
    source: EmbeddingTable,
    table: EmbeddingTable,
    alignment: Alignment,
    method_result: MethodResult,
    report: Report,
    input_codes: NDArray[np.int16],
) -> FitResult:
    lexicon, rows = alignment.lexicon, alignment.rows.copy()
    rows[list(method_result.new_words)] = np.arange(len(source.keys), len(table.keys))

    # Several headwords can share a row: "turkey" and "Turkey" in a lower-case table. The one
    # spelled like the key comes first and uses that key; the others keep their spelling, so that a
    # sense's number never depends on the table.
    heads = lexicon.senses.head[method_result.senses]
    is_first = mark_run_starts(rows[heads])
    is_primary = heads == heads[is_first][np.cumsum(is_first) - 1]
    key_prefixes = as_object_array(lexicon.words)[heads]
    lemmas = set(key_prefixes.tolist())
    keys_are_words = alignment.matcher.names is source.keys  # and not tagged, or numbers
    uses_table_key = is_primary & ~(alignment.is_exact[heads] & keys_are_words)
    key_prefixes[uses_table_key] = as_object_array(
        str(table.keys[row]) for row in rows[heads[uses_table_key]].tolist()
    )

    forms = {
        form: form_lemmas
        for form, form_lemmas in lexicon.forms.items()
        if not lemmas.isdisjoint(form_lemmas)
    }
    input_rows = np.arange(len(table.keys), dtype=np.int32)
    input_rows[len(source.keys) :] = -1
    return FitResult(
        lexicon=replace(lexicon, forms=forms),
        rows=rows,
        senses=method_result.senses.astype(np.int32),
        key_prefixes=key_prefixes,
        sense_vectors=method_result.sense_vectors,
        word_is_sense=method_result.word_is_sense,
        affine_map=method_result.affine_map,
        report=report,
        input_codes=input_codes,
        input_rows=input_rows,
        subwords=deepcopy(source.subwords),
    )
