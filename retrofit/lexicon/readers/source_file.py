"""The input file of a reader, and the protocol that readers implement."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Protocol

from retrofit.errors import RetrofitError
from retrofit.lexicon.builder import LexiconBuilder
from retrofit.lexicon.schema import Relation
from retrofit.utils.files import get_format_suffix, open_input, read_text

CODE_FENCE = "```"  # remains around text that was copied from Markdown
_SAMPLE_SIZE = 200
_SAMPLED_LINE_COUNT = 100_000
_LINE = re.compile(r"^.*", re.MULTILINE)

# These match a file name that is split into lower-case words.
_SYNONYM_NAME = re.compile(r"s[iy]n[oôó]n[iy]m|\bsyns?\b")
_ANTONYM_NAME = re.compile(r"ant[oôó]n[iy]m")
_OTHER_RELATION_NAME = re.compile(
    r"oppos|opuest|contrar|contrair|gegen(teil|satz|w)|антоним|反义|反義|対義|\bant[os]?\b"
    r"|hyp(er|o)o?nym|meronym|holonym|broader|narrower"
)
_NEGATION = re.compile(
    r"\b(no[nt]?|without|w ?o|minus|except|excl[a-z]*|sans|sin|ohne|false|drop[a-z]*|strip[a-z]*"
    r"|remov[a-z]*|filter[a-z]*)(\b|syn|ant)|nyms? ?(free|less)\b"
)


@dataclass
class SourceFile:
    """A path, and the caller's options for it. None means that an option was not passed."""

    path: Path
    encoding: str | None = None
    language: str | None = None
    format: str | None = None
    relation: Relation | None = None
    _resolved_relation: Relation | None = field(default=None, init=False)

    @property
    def suffix(self) -> str:
        return get_format_suffix(self.path)

    @cached_property
    def prefix_bytes(self) -> bytes:
        """The first bytes, for formats that must be detected before the file is decoded."""
        with open_input(self.path) as stream:
            return stream.read(1 << 20).removeprefix(codecs.BOM_UTF8)

    @cached_property
    def text(self) -> str:
        return read_text(self.path, self.encoding)

    def iter_lines(self) -> Iterator[tuple[int, str]]:
        """Yield (line number, stripped line), skipping blank lines and comments."""
        for line_number, match in enumerate(_LINE.finditer(self.text), 1):
            if (line := match[0].strip()) and not line.startswith(("#", CODE_FENCE)):
                yield line_number, line

    @cached_property
    def numbered_sample(self) -> list[tuple[int, str]]:
        """Evenly spaced lines, since a sorted file starts with numbers and punctuation."""
        lines = list(islice(self.iter_lines(), _SAMPLED_LINE_COUNT))
        return lines[:: len(lines) // _SAMPLE_SIZE + 1]

    @property
    def sample_lines(self) -> list[str]:
        return [line for _, line in self.numbered_sample]

    def format_location(self, line_number: int) -> str:
        return f"{self.path}, line {line_number}"

    def resolve_relation(self) -> Relation:
        """Return the relation of the links for which the file's content names none."""
        if self._resolved_relation is None:
            relation = self.relation
            self._resolved_relation = _infer_relation(self.path) if relation is None else relation
        return self._resolved_relation

    def describe(self, format_name: str) -> str:
        """State how the file was read, as in "[lists: antonyms] pairs.txt"."""
        relation = "" if self._resolved_relation is None else f": {self._resolved_relation.field}"
        return f"[{format_name}{relation}] {self.path.name}"


def _infer_relation(path: Path) -> Relation:
    name = re.sub(r"[\W\d_]+|(?<=[a-z])(?=[A-Z])", " ", path.name).lower()
    names_synonyms, names_antonyms = _SYNONYM_NAME.search(name), _ANTONYM_NAME.search(name)
    is_negated = (names_synonyms or names_antonyms) and _NEGATION.search(name)
    if is_negated or (names_synonyms and names_antonyms) or _OTHER_RELATION_NAME.search(name):
        raise RetrofitError(
            f"{path} names no relation, and the file name {path.name!r} is ambiguous. Does it "
            "list synonyms or antonyms? Rename it synonyms.txt or antonyms.txt, or pass it as "
            "antonyms= (-a), or set relation= (--lexicon-relation) to 'synonym' or 'antonym'."
        )
    return Relation.ANTONYM if names_antonyms else Relation.SYNONYM


class LexiconFormat(Protocol):
    """The interface of a reader module."""

    def matches_format(self, source_file: SourceFile) -> bool: ...

    def read(self, source_file: SourceFile, builder: LexiconBuilder) -> None: ...
