"""Attributes whose value is loaded on first access, by a loader that each instance supplies."""

from collections.abc import Callable
from typing import Any

_LOADER_KEY = "_{}_loader"


class LazyAttribute:
    """A non-data descriptor: once the value is loaded or assigned, it is a plain attribute."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        if instance is None:
            return self
        state = vars(instance)
        if loader := get_pending_loader(instance, self._name):
            state.setdefault(self._name, loader())
            state.pop(_LOADER_KEY.format(self._name), None)
        if self._name not in state:
            raise AttributeError(self._name)
        return state[self._name]


def defer_attribute(instance: object, name: str, loader: Callable[[], Any]) -> None:
    """Make the LazyAttribute `name` call `loader` on its next access."""
    vars(instance).pop(name, None)
    vars(instance)[_LOADER_KEY.format(name)] = loader


def get_pending_loader(instance: object, name: str) -> Any:
    """The loader of the attribute `name`, or None if the attribute already has a value."""
    state = vars(instance)
    return None if name in state else state.get(_LOADER_KEY.format(name))


def load_attribute(instance: object, name: str) -> None:
    """Load the attribute `name` and drop its loader, for code that reads `vars(instance)`."""
    getattr(instance, name, None)
    vars(instance).pop(_LOADER_KEY.format(name), None)
