"""Memory-mapped access to a safetensors file, which the library's NumPy loader would copy."""

from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from retrofit.errors import RetrofitError
from retrofit.numeric.arrays import Arrays

_DTYPES = {
    **{f"{kind.upper()}{bits}": f"<{kind}{bits // 8}" for kind in "iuf" for bits in (16, 32, 64)},
    "I8": "i1",
    "U8": "u1",
    "BOOL": "?",
    "BF16": "<u2",
}


def save_tensors(tensors: Arrays, path: Path, metadata: dict[str, str] | None = None) -> None:
    """Write a file with the default permissions, which the library would restrict to the owner."""
    path.touch()
    default_mode = path.stat().st_mode
    try:
        save_file(tensors, path, metadata)
    except SafetensorError as error:
        raise OSError(str(error)) from None
    path.chmod(default_mode)


class SafetensorsFile:
    """The tensors of a file, mapped copy-on-write: modifying one never changes the file."""

    def __init__(self, path: Path) -> None:
        try:
            with safe_open(path, "numpy") as validated_file:  # verifies every shape and offset
                self.metadata: dict[str, str] = validated_file.metadata() or {}
        except (SafetensorError, OSError) as error:
            raise RetrofitError(
                f"{path} is damaged, truncated or compressed ({error}). "
                "Download or extract it again."
            ) from None
        self._path = path
        mapped = np.asarray(np.memmap(path, np.uint8, mode="c"))
        header_end = 8 + int.from_bytes(mapped[:8].tobytes(), "little")
        self._entries, self._data = orjson.loads(mapped[8:header_end].data), mapped[header_end:]
        self.names = [name for name in self._entries if name != "__metadata__"]

    def __getitem__(self, name: str) -> NDArray[Any]:
        entry = self._entries[name]
        if entry["dtype"] not in _DTYPES:
            raise RetrofitError(f"{self._path} stores {name} as {entry['dtype']}. Use float32.")
        values = self._data[slice(*entry["data_offsets"])].view(_DTYPES[entry["dtype"]])
        if entry["dtype"] == "BF16":  # the upper half of a float32
            values = (values.astype(np.uint32) << 16).view(np.float32)
        return np.require(values, requirements="A").reshape(entry["shape"])
