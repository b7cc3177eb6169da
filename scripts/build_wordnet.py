"""Rebuild the bundled WordNet: python scripts/build_wordnet.py DIRECTORY

On Debian, the packages wordnet-base and wordnet-sense-index provide the directory.
"""

import argparse
from pathlib import Path

from retrofit import Lexicon
from retrofit.lexicon.bundled import SENSE_KEYS_PATH, WORDNET_PATH, write_bundle, write_sense_keys
from retrofit.lexicon.readers.wordnet import read_sense_keys

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("directory", type=Path)
parser.add_argument("-o", "--output", type=Path, default=WORDNET_PATH)
arguments = parser.parse_args()
lexicon = Lexicon.load(arguments.directory)
if not lexicon.senses.frequency.any():
    parser.error("the directory has no index.sense, so there are no sense counts")
write_bundle(lexicon, arguments.output)
write_sense_keys(
    lexicon, read_sense_keys(arguments.directory), arguments.output.with_name(SENSE_KEYS_PATH.name)
)
print(lexicon, f"{arguments.output.stat().st_size / 1e6:.1f} MB")
