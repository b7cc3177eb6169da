"""The method registry. A method takes a MethodInput and keyword-only options."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from retrofit.errors import create_choice_error

if TYPE_CHECKING:
    from retrofit.methods.interface import MethodResult

DEFAULT_METHOD = "contrast"

# Import paths, so that --help can list the methods without importing them.
METHODS = {
    "contrast": "retrofit.methods.contrast.method:fit_contrast",
    "ns-sv": "retrofit.methods.negative_sampling:fit_ns_sv",
    "ns-sv-sum": "retrofit.methods.negative_sampling:fit_ns_sv_sum",
    "senseasim": "retrofit.methods.senseasim:fit_senseasim",
    "faruqui": "retrofit.methods.graph_baselines:fit_faruqui",
    "gensense": "retrofit.methods.graph_baselines:fit_gensense",
}


def get_method(name: str) -> Callable[..., "MethodResult"]:
    if not isinstance(name, str) or name not in METHODS:
        raise create_choice_error("method", name, METHODS)
    return resolve_name(METHODS[name])
