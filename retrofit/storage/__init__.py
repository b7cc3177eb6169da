"""Reads and writes vector files. A new format is one module, registered in READERS or WRITERS."""

from retrofit.storage.reading import read
from retrofit.storage.writing import write

__all__ = ["read", "write"]
