"""The spaCy component "retrofit_senses".

spaCy imports every registered factory for every pipeline, so this module defers its other imports.
"""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import batched, chain, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, Token

from retrofit.errors import RetrofitError
from retrofit.linguistics.parts_of_speech import validate_pos_tag
from retrofit.utils.files import FilePath, as_path

if TYPE_CHECKING:
    from retrofit.model.table import EmbeddingTable
    from retrofit.queries.senses import SenseQueries

_MODEL_FILENAME = "model.safetensors"


@Language.factory(
    "retrofit_senses",
    default_config={"document": True},
    assigns=["token._.sense", "token._.sense_probability"],
)
def create_component(nlp: Language, name: str, model: str, document: bool) -> "SenseTagger":
    return SenseTagger(model, document)


class SenseTagger:
    """Sets `token._.sense` and `token._.sense_probability`, both None for a token without senses.

    The model is read on first use, because `from_disk` may replace its path.
    """

    def __init__(self, model: FilePath, document: bool = True) -> None:
        self.model_path, self.document = as_path(model).absolute(), document
        for name in "sense", "sense_probability":
            Token.set_extension(name, default=None, force=True)

    @cached_property
    def model(self) -> "SenseQueries":
        from retrofit.queries.senses import SenseQueries

        return SenseQueries.from_table(self._read_table())

    def __call__(self, doc: Doc) -> Doc:
        self._annotate_docs([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for batch in batched(docs, batch_size, strict=False):
            self._annotate_docs(batch)
            yield from batch

    def to_disk(self, path: FilePath, *, exclude: Iterable[str] = ()) -> None:
        """Write the model into the directory `path`, so that the pipeline is self-contained."""
        from retrofit import storage

        destination = Path(path) / _MODEL_FILENAME
        if destination.resolve() != self.model_path.resolve():
            destination.parent.mkdir(parents=True, exist_ok=True)
            storage.write(self._read_table(), destination)

    def from_disk(self, path: FilePath, *, exclude: Iterable[str] = ()) -> "SenseTagger":
        self.model_path = Path(path).absolute() / _MODEL_FILENAME
        vars(self).pop("model", None)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker process must register the extensions too, and can map the model's file itself.
        return type(self), (self.model_path, self.document)

    def _read_table(self) -> "EmbeddingTable":
        from retrofit import storage

        return storage.read(self.model_path)

    def _annotate_docs(self, docs: Iterable[Doc]) -> None:
        from retrofit.wsd.scorer import SENTENCE_RADIUS

        independent_sentences, document_sentences = [], []
        for doc in docs:
            sentences = list(_split_sentences(doc))
            if self.document and len(sentences) > 1:
                # Empty sentences keep each document out of the next one's context.
                document_sentences += sentences + [[]] * SENTENCE_RADIUS
            else:
                independent_sentences += sentences
        self._annotate_sentences(independent_sentences, is_document=False)
        self._annotate_sentences(document_sentences, is_document=True)

    def _annotate_sentences(self, sentences: list[list[Token]], is_document: bool) -> None:
        tags = self.model.tag(
            [[token.text for token in tokens] for tokens in sentences],
            lemmas=[[token.lemma_ for token in tokens] for tokens in sentences],
            pos=[
                [_select_pos_tag(token.pos_, token.tag_) for token in tokens]
                for tokens in sentences
            ],
            document=is_document,
            probabilities=True,
        )
        for token, tag in zip(chain(*sentences), chain(*tags), strict=True):
            extensions = token._
            extensions.sense, extensions.sense_probability = tag or (None, None)


def _split_sentences(doc: Doc) -> Iterator[list[Token]]:
    """The non-empty sentences of `doc`, split at punctuation if it has no sentence boundaries."""
    if doc.has_annotation("SENT_START"):
        starts = [sentence.start for sentence in doc.sents]
    else:
        is_start = Sentencizer().predict([doc])[0]
        starts = [index for index in range(len(doc)) if is_start[index]]
    for start, stop in pairwise([*starts, len(doc)]):
        if tokens := [token for token in doc[start:stop] if not _is_separator(token)]:
            yield tokens


def _is_separator(token: Token) -> bool:
    """Whitespace, or the hyphen of "well-known", either of which would interrupt a multiword."""
    if token.text != "-" or token.i == 0:
        return token.is_space
    return not token.whitespace_ and not token.nbor(-1).whitespace_


@cache
def _select_pos_tag(universal_tag: str, fine_tag: str) -> str | None:
    """The first tag that is set, or None if it is from a tag set other than Universal or Penn."""
    tag = universal_tag or fine_tag
    try:
        validate_pos_tag(tag)
    except RetrofitError:
        return None
    return tag
