"""The pooling that a sentence-transformers model declares in its modules.json."""

import posixpath
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from retrofit.errors import RetrofitError
from retrofit.numeric.arrays import Floats
from retrofit.numeric.row_operations import normalize_rows
from retrofit.storage.model_repository import (
    MODULES_FILENAME,
    ModelRepository,
    create_damaged_file_error,
    read_json,
)


def _average_by_position(states: Floats) -> Floats:
    return np.average(states, axis=1, weights=np.arange(1, states.shape[1] + 1, dtype=np.float32))


# Mode: (its flag in older configurations, its function). Flagged modes are joined in this order.
_MODES: dict[str, tuple[str, Callable[[Floats], Floats]]] = {
    "cls": ("cls_token", lambda states: states[:, 0]),
    "max": ("max_tokens", lambda states: states.max(axis=1)),
    "mean": ("mean_tokens", lambda states: states.mean(axis=1)),
    "mean_sqrt_len_tokens": (
        "mean_sqrt_len_tokens",
        lambda states: states.sum(axis=1) / states.shape[1] ** 0.5,
    ),
    "weightedmean": ("weightedmean_tokens", _average_by_position),
    "lasttoken": ("lasttoken", lambda states: states[:, -1]),
}


@dataclass
class Pooling:
    """The defaults are those of sentence-transformers for a model without modules.json."""

    modes: tuple[str, ...] = ("mean",)
    normalize: bool = False

    def pool_states(self, states: Floats) -> Floats:
        """Reduce unpadded `states` (n, token_count, d) to vectors (n, len(modes) * d)."""
        vectors = np.hstack([_MODES[mode][1](states) for mode in self.modes])
        return normalize_rows(vectors) if self.normalize else vectors


def read_pooling(repository: ModelRepository) -> Pooling:
    pooling = Pooling()
    if not (modules_path := repository.find_file(MODULES_FILENAME)):
        return pooling
    modules = read_json(modules_path)
    for module in modules if isinstance(modules, list) else [None]:
        match module:
            case {"type": str(qualified_name), "path": str(directory)}:
                class_name = qualified_name.rpartition(".")[2]
            case _:
                raise create_damaged_file_error(modules_path, "a module has no type or path")
        if class_name == "Pooling":
            filename = posixpath.join(directory, "config.json")
            if not (config_path := repository.find_file(filename)):
                raise repository.create_missing_file_error(filename, "Download the model again.")
            pooling.modes = _read_modes(config_path)
        elif class_name == "Normalize":
            pooling.normalize = True
        elif class_name != "Transformer":
            raise RetrofitError(
                f"{repository.name} has a {class_name} module that its ONNX export omits. "
                "Use an export with a sentence_embedding output."
            )
    return pooling


def _read_modes(path: Path) -> tuple[str, ...]:
    match read_json(path):
        case {"pooling_mode": str(mode)}:
            modes = [mode]
        case {"pooling_mode": list(mode_list)}:
            modes = list(map(str, mode_list))
        case dict(flags):
            modes = [
                mode for mode, (flag, _) in _MODES.items() if flags.get(f"pooling_mode_{flag}")
            ]
        case _:
            modes = []
    if not modes or not _MODES.keys() >= set(modes):
        raise RetrofitError(
            f"{path} declares the pooling modes {modes}. Set pooling_mode to one of: "
            f"{', '.join(_MODES)}."
        )
    return tuple(modes)
