"""Converts a fit to and from the named arrays of stored files."""

from itertools import starmap

import numpy as np

from retrofit.lexicon.bundled import mark_user_senses
from retrofit.lexicon.serialization import deserialize_lexicon, serialize_lexicon
from retrofit.model.fit_result import FitResult
from retrofit.model.pruning import prune_lexicon
from retrofit.model.report import Report, SourceCoverage
from retrofit.model.subwords import SubwordVectors
from retrofit.numeric.affine_map import AffineMap
from retrofit.numeric.arrays import Arrays, decode_json, encode_json

# Stored name: field of Report. The stored names are part of the file format.
_REPORT_FIELDS = {
    "method": "method",
    "settings": "settings",
    "lexicon": "lexicon",
    "words": "words",
    "dimension": "dimension",
    "senses": "senses",
    "lexicon_words": "lexicon_words",
    "matched": "matched",
    "matched_exactly": "matched_exactly",
    "missing_examples": "missing_examples",
    "links_used": "links_used",
    "left_out": "left_out",
    "before": "before",
    "after": "after",
}


def serialize_fit(fit: FitResult) -> Arrays:
    fit = prune_lexicon(fit)
    rows = np.arange(len(fit.input_rows))
    is_unchanged = len(rows) == len(fit.input_codes) and np.array_equal(rows, fit.input_rows)
    input_codes = fit.input_codes if is_unchanged else fit.get_input_codes(rows)
    report = {name: getattr(fit.report, field) for name, field in _REPORT_FIELDS.items()}
    report["sources"] = [list(source) for source in fit.report.sources]
    report["added"] = fit.report.added
    if mark_user_senses(fit.lexicon).any():
        report["missing_examples"] = []  # They may be private words.
    arrays: Arrays = {
        "details": encode_json([fit.key_prefixes.tolist(), fit.word_is_sense, report]),
        "rows": fit.rows,
        "senses": fit.senses,
        "sense_vectors": fit.sense_vectors,
        "origin": input_codes,
    }
    if fit.affine_map:
        arrays["offset"] = fit.affine_map.offset
        if fit.affine_map.matrix is not None:
            arrays["matrix"] = fit.affine_map.matrix
    if subwords := fit.subwords:
        arrays["subword.vectors"] = subwords.vectors
        arrays["subword.lengths"] = np.array([subwords.min_length, subwords.max_length], np.int32)
    return arrays | serialize_lexicon(fit.lexicon)


def deserialize_fit(arrays: Arrays) -> FitResult:
    key_prefixes, word_is_sense, report = decode_json(arrays["details"])
    affine_map = subwords = None
    if "matrix" in arrays or "offset" in arrays:
        affine_map = AffineMap(arrays.get("matrix"), arrays["offset"])
    if "subword.vectors" in arrays:
        subwords = SubwordVectors(arrays["subword.vectors"], *arrays["subword.lengths"].tolist())
    return FitResult(
        lexicon=deserialize_lexicon(arrays),
        rows=arrays["rows"],
        senses=arrays["senses"],
        key_prefixes=np.array(key_prefixes, object),
        sense_vectors=arrays["sense_vectors"],
        word_is_sense=word_is_sense,
        affine_map=affine_map,
        report=Report(
            **{field: report[name] for name, field in _REPORT_FIELDS.items()},
            sources=tuple(starmap(SourceCoverage, report.get("sources", ()))),
            added=tuple(report.get("added", ())),
        ),
        input_codes=arrays["origin"],
        input_rows=np.arange(len(arrays["origin"]), dtype=np.int32),
        subwords=subwords,
    )
