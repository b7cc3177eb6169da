"""Build this machine's wheel into wheelhouse/, from the sdist, and audit it."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WHEELHOUSE = ROOT / "wheelhouse"


def run_module(module: str, *arguments: object) -> None:
    # auditwheel searches for patchelf on the PATH, even if this environment is not activated.
    search_path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    command = [sys.executable, "-m", module, *map(str, arguments)]
    subprocess.run(command, check=True, env=os.environ | {"PATH": search_path})


with tempfile.TemporaryDirectory() as temporary_directory:
    run_module("build", "--outdir", temporary_directory, ROOT)
    (wheel,) = Path(temporary_directory).glob("*.whl")
    run_module("abi3audit", "--strict", "--summary", wheel)
    for previous_wheel in WHEELHOUSE.glob("sense_retrofit-*.whl"):
        previous_wheel.unlink()
    if sys.platform == "linux":
        run_module("auditwheel", "repair", "--wheel-dir", WHEELHOUSE, wheel)
    else:  # the wheel links to no library, so there is nothing to repair
        shutil.copy(wheel, WHEELHOUSE)
print(*WHEELHOUSE.glob("*.whl"))
