"""Recognises allocation failures, which libraries report with various exception types."""

import errno
import os

_ALLOCATION_MESSAGES = (
    os.strerror(errno.ENOMEM),  # mmap
    "can't start new thread",
    "failed to map segment",  # The dynamic loader, in an ImportError.
    "Not enough memory",  # orjson, in a JSONDecodeError.
)


def is_out_of_memory(error: Exception) -> bool:
    message = str(error)
    return isinstance(error, MemoryError) or any(text in message for text in _ALLOCATION_MESSAGES)
