from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float32]

class FeatureExtractor:
    def __init__(
        self, word_vectors: Floats, topic_vectors: Floats, collocations: Any, context_scores: Floats
    ) -> None: ...
    def extract(
        self,
        tokens: NDArray[Any],
        candidates: NDArray[Any],
        targets: NDArray[Any],
        wide_contexts: Floats,
        is_located: bool,
        out: Floats,
    ) -> None: ...
