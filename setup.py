"""Builds the Cython modules against the stable ABI. Everything else is in pyproject.toml."""

import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

extensions = [
    Extension(
        ".".join(source.with_suffix("").parts),
        [source.as_posix()],
        define_macros=[("Py_LIMITED_API", "0x030D0000")],
        py_limited_api=True,
        extra_compile_args=[] if sys.platform == "win32" else ["-O3", "-g0"],
    )
    for source in sorted(Path("retrofit").rglob("*.pyx"))
]
compiler_directives = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "initializedcheck": False,
    "cdivision": True,
}
setup(
    ext_modules=cythonize(extensions, build_dir="build", compiler_directives=compiler_directives),
    options={"bdist_wheel": {"py_limited_api": "cp313"}},
)
