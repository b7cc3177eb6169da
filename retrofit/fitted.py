"""Pickle support for fits."""

import copyreg

from retrofit.model.fit_result import FitResult
from retrofit.model.serialization import deserialize_fit, serialize_fit
from retrofit.numeric.arrays import Arrays
from retrofit.storage.row_checksums import LazyFitResult


def restore(arrays: Arrays) -> FitResult:
    """Pickles refer to this function, so its name and its module must not change."""
    return deserialize_fit(arrays)


# A pickle holds the same arrays as the native file, so only one layout has to stay readable.
for fit_class in FitResult, LazyFitResult:
    copyreg.pickle(fit_class, lambda fit: (restore, (serialize_fit(fit),)))
