"""Maps the tags of several tag sets to four parts of speech."""

from retrofit.errors import RetrofitError

PARTS_OF_SPEECH = (None, "n", "v", "a", "r")
_POS_TAGS = {
    "n": "n noun propn name nn nns nnp nnps",
    "v": "v verb vb vbd vbg vbn vbp vbz",
    "a": "a s j adj adjective jj jjr jjs",
    "r": "r adv adverb rb rbr rbs",
}
_TAG_TO_POS = {tag: pos for pos, tags in _POS_TAGS.items() for tag in tags.split()}
# Universal and Penn tags, with OntoNotes' additions, for which a lexicon has no part of speech.
_OTHER_TAGS = (
    "adp aux cconj conj det intj num part pron prt punct sconj space sym x "
    "add afx cc cd dt ex fw gw hyph in ls md nfp nil pdt pos prp prp$ rp to uh wdt wp wp$ wrb xx "
    "_sp -lrb- -rrb- -none- $ # , . : ( ) `` '' \""
)


def parse_pos_tag(tag: str | None) -> str | None:
    """Return n, v, a or r for a WordNet, Universal or Penn tag or an English name, else None."""
    return _TAG_TO_POS.get(tag.lower().rstrip(".")) if tag else None


def validate_pos_tag(tag: object) -> str | None:
    """Like `parse_pos_tag`, but raise if `tag` belongs to no tag set. AUX and MD are verbs."""
    if tag is None:
        return None
    if pos := parse_pos_tag(str(tag)):
        return pos
    if (name := str(tag).lower()) not in _OTHER_TAGS.split():
        raise RetrofitError(
            f"Unknown part of speech pos={tag!r}. Use n, v, a, r, or a Universal or Penn tag."
        )
    return "v" if name in ("aux", "md") else None
