from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float32]
type Ints = NDArray[Any]

class SamplingSchedule(Protocol):
    step_indptr: Ints
    step_rows: Ints
    step_weights: Floats
    pair_steps: Ints
    pair_rows: Ints
    pair_targets: Ints
    pair_labels: Ints

def compute_norms(rows: Floats, out: Floats) -> None: ...
def set_norms(rows: Floats, norms: Floats | None = None) -> None: ...
def quantize_directions(rows: Floats, out: NDArray[np.int16]) -> None: ...
def add_outer_product(rows: Floats, scales: Floats, vector: Floats) -> None: ...
def compute_pair_dots(
    left: Floats, left_rows: Ints, right: Floats, right_rows: Ints, out: Floats
) -> None: ...
def add_weighted_rows(
    out: Floats,
    source: Floats,
    indptr: Ints,
    indices: Ints,
    data: Floats,
    gate_rows: Floats | None = None,
    steepness: float = 0,
    attraction_margin: float = 0,
    repulsion_margin: float = 0,
) -> None: ...
def partition_tasks(
    tasks: Ints,
    indptr: Ints,
    indices: Ints,
    costs: Ints,
    max_imbalance: int,
    row_partitions: Ints,
    task_partitions: Ints,
) -> None: ...

class NegativeSampler:
    def __init__(
        self,
        rows: Floats,
        theta: Floats,
        schedule: SamplingSchedule,
        tolerance: float,
        max_drift_factor: float,
    ) -> None: ...
    def train_pairs(
        self,
        start: int,
        stop: int,
        epoch: int,
        learning_rate: float,
        min_learning_rate: float,
        scratch: Floats,
    ) -> int: ...
