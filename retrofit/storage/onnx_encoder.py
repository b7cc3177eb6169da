"""Runs the ONNX export of a Hugging Face model on token sequences."""

import posixpath
from collections.abc import Iterator
from itertools import batched, groupby
from pathlib import Path

import numpy as np

from retrofit.errors import RetrofitError, require_extra
from retrofit.numeric import parallel
from retrofit.numeric.arrays import Floats
from retrofit.storage.model_repository import ModelRepository, create_damaged_file_error
from retrofit.storage.pooling import read_pooling
from retrofit.utils.progress import track_progress

_MODEL_FILENAMES = ("onnx/model.onnx", "model.onnx")
_POOLED_OUTPUT = "sentence_embedding"
_TOKEN_OUTPUTS = ("last_hidden_state", "token_embeddings")
_BATCH_TOKEN_COUNT = 256  # Larger batches are no faster on a CPU.
_LOG_FATAL_ONLY = 4
_GRAPH_PREFIX_BYTES = 1 << 24  # A graph without its weights is smaller than this.


class OnnxEncoder:
    def __init__(self, repository: ModelRepository) -> None:
        with require_extra("encoder"):
            import onnxruntime

        self._name = repository.name
        path = _find_model_file(repository)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Batches run in parallel, with no barrier per operator.
        options.log_severity_level = _LOG_FATAL_ONLY  # Errors are also raised.
        try:
            self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        except Exception as error:  # Its errors have no common base class.
            raise create_damaged_file_error(path, error) from None
        self._input_names = {node.name for node in self._session.get_inputs()}
        output_names = [node.name for node in self._session.get_outputs()]
        supported_names = [n for n in (_POOLED_OUTPUT, *_TOKEN_OUTPUTS) if n in output_names]
        if not supported_names:
            raise RetrofitError(
                f"{path} has the outputs {output_names}; expected {_TOKEN_OUTPUTS[0]}. "
                "Export the model for the feature-extraction task."
            )
        self._output_name = supported_names[0]
        is_pooled = self._output_name == _POOLED_OUTPUT
        self._pooling = None if is_pooled else read_pooling(repository)

    def encode_sequences(self, sequences: list[list[int]]) -> Floats:
        """Return the float32 pooled outputs (len(sequences), d) of one or more token id lists."""
        batches = list(_batch_by_length(sequences))
        results = parallel.map_in_threads(
            self._encode_batch, ([sequences[index] for index in batch] for batch in batches)
        )
        sorted_vectors = np.vstack(list(track_progress(results, "Encoding", len(batches))))
        return sorted_vectors[np.argsort(np.concatenate(batches))]

    def _encode_batch(self, sequences: list[list[int]]) -> Floats:
        token_ids = np.array(sequences, np.int64)
        inputs = {
            "input_ids": token_ids,
            "attention_mask": np.ones_like(token_ids),
            "token_type_ids": np.zeros_like(token_ids),
            "position_ids": np.indices(token_ids.shape, np.int64)[1],
        }
        required_inputs = {name: inputs[name] for name in inputs.keys() & self._input_names}
        try:
            [output] = self._session.run([self._output_name], required_inputs)
        except Exception as error:  # Its errors have no common base class.
            raise RetrofitError(
                f"{self._name} cannot encode a text of {token_ids.shape[1]} tokens ({error}). "
                "Use shorter phrases, or an export for the feature-extraction task."
            ) from None
        output = output.astype(np.float32, copy=False)
        return self._pooling.pool_states(output) if self._pooling else output


def _find_model_file(repository: ModelRepository) -> Path:
    for filename in _MODEL_FILENAMES:
        if path := repository.find_file(filename):
            data_filename = f"{filename}_data"  # A large export names this file of weights.
            if _contains_text(path, posixpath.basename(data_filename)):
                repository.find_file(data_filename)
            return path
    raise repository.create_missing_file_error(
        _MODEL_FILENAMES[0],
        "encoder: needs an ONNX export, such as Xenova/all-MiniLM-L6-v2. "
        "To read the model's token embeddings instead, use hf:.",
    )


def _contains_text(path: Path, text: str) -> bool:
    with path.open("rb") as stream:
        return text.encode() in stream.read(_GRAPH_PREFIX_BYTES)


def _batch_by_length(sequences: list[list[int]]) -> Iterator[tuple[int, ...]]:
    """Yield batches of the indices of sequences of equal length, which need no padding."""
    lengths = list(map(len, sequences))
    sorted_indices = sorted(range(len(sequences)), key=lengths.__getitem__)
    for length, indices in groupby(sorted_indices, lengths.__getitem__):
        yield from batched(indices, max(1, _BATCH_TOKEN_COUNT // length), strict=False)
