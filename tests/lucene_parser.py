"""Runs Lucene's SolrSynonymParser from Debian's liblucene8-java."""

import os
import shutil
import subprocess
from pathlib import Path

JAR_PATHS = [
    path
    for name in ("core", "analyzers-common")
    for path in Path("/usr/share/java").glob(f"lucene-{name}-8*.jar")
]
HAS_LUCENE = len(JAR_PATHS) >= 2 and shutil.which("javac") is not None


def parse_synonym_file(path):
    """Return the (input, output) mappings that Lucene reads from `path`."""
    source = Path(__file__).with_name("PrintSynonyms.java")
    command = ["java", "-cp", os.pathsep.join(map(str, JAR_PATHS)), source, path]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True, encoding="utf-8").stdout
    return [tuple(line.split("\t")) for line in output.splitlines()]
