"""Install a wheel, an sdist or a git URL in a new environment, and run a fit there.

python scripts/try_install.py wheelhouse/sense_retrofit-*.whl
"""

import argparse
import json
import os
import subprocess
import tempfile
import venv
from pathlib import Path

VECTORS = "hf:sentence-transformers/all-MiniLM-L6-v2"
MODEL_FILE = "senses.safetensors"

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("package")
package = parser.parse_args().package
if Path(package).exists():
    package = str(Path(package).resolve())

with tempfile.TemporaryDirectory() as venv_directory:
    venv.create(venv_directory, with_pip=True)
    bin_directory = Path(venv_directory, "Scripts" if os.name == "nt" else "bin")
    environment = dict(os.environ)

    def run_program(program: str, *arguments: str) -> str:
        command = [bin_directory / program, *arguments]
        return subprocess.check_output(command, cwd=venv_directory, text=True, env=environment)

    run_program("pip", "install", package)
    environment["PYTHONWARNINGS"] = "error"
    print(run_program("retrofit", "fit", VECTORS, "-o", MODEL_FILE))
    print(run_program("retrofit", "senses", MODEL_FILE, "bank"))
    print(run_program("python", "-c", f"import retrofit; print(retrofit.load({MODEL_FILE!r}))"))
    output = run_program("retrofit", "similar", MODEL_FILE, "cheap", "--json")

neighbours = dict(json.loads(output)["cheap"])
if "inexpensive" not in neighbours or "expensive" in neighbours:
    raise SystemExit(f"Expected inexpensive, and not expensive, near cheap: {neighbours}")
