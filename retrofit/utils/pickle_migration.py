"""Opens pickles that name a class by the module that held it in release 0.1.0."""

import sys
from pkgutil import resolve_name
from types import ModuleType

# Pickled module name: {class name: current module}.
_MOVED_CLASSES = {
    "retrofit.explanation": dict.fromkeys(("Explanation", "Link"), "retrofit.queries.explanation"),
    "retrofit.lexicon.columns": dict.fromkeys(("Links", "Senses"), "retrofit.lexicon.schema"),
    "retrofit.lexicon.core": {"Lexicon": "retrofit.lexicon.lexicon"},
    "retrofit.report": {"Report": "retrofit.model.report"},
    "retrofit.senses": {"Sense": "retrofit.model.sense"},
}


class _MovedModule(ModuleType):
    def __getattr__(self, name: str) -> object:
        if (module_name := _MOVED_CLASSES[self.__name__].get(name)) is None:
            raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")
        return resolve_name(f"{module_name}:{name}")


def register_moved_modules() -> None:
    """`pickle` imports the package first, and then finds the old module in `sys.modules`."""
    sys.modules.update({name: _MovedModule(name) for name in _MOVED_CLASSES})
