"""The argument parser. An omitted option stays None, so the library's defaults apply."""

from argparse import Action, ArgumentParser, Namespace
from typing import Any

from retrofit import __version__
from retrofit.methods.registry import DEFAULT_METHOD, METHODS

_VECTORS_HELP = "a file in any format, a spaCy model, a gensim-data name, hf:NAME or encoder:NAME"
_MODEL_HELP = "a .safetensors file that `retrofit fit` wrote"


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="retrofit",
        description="Word vectors that know synonyms from antonyms, with a vector for each sense.",
        epilog="Start with: retrofit fit glove.6B.300d.txt -o senses.safetensors",
    )
    parser.add_argument("--version", action="version", version=f"retrofit {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, (add_arguments, summary) in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        add_arguments(command)
        command.add_argument("-q", "--quiet", action="store_true", help="no progress or summary")
    return parser


def _add_fit_arguments(command: ArgumentParser) -> None:
    command.add_argument("vectors", metavar="VECTORS", help=_VECTORS_HELP)
    _add_output_options(command)
    _add_lexicon_options(
        command, "the lexicon (default: english); repeat it to merge, and later ones win"
    )
    add = command.add_argument_group("method").add_argument
    add("-m", "--method", choices=METHODS, help=f"default: {DEFAULT_METHOD}")
    add("--strength", type=float, help="from 0 (weak) to 2 (strong); default: 1")
    add("--relations", type=_parse_list, metavar="A,B", help="links to use, as in synonym,antonym")
    add(
        "--freeze",
        type=_parse_list,
        action="extend",
        metavar="A,B",
        help="words to exclude from link updates",
    )
    add("--epochs", type=int, metavar="N", help="epochs of an iterative method")
    add(
        "--set", type=_parse_setting, action="append", metavar="NAME=VALUE", help="any other option"
    )
    add("--unmatched", action="store_true", help="list the lexicon words that the input lacks")
    add("--pattern", help="the template of the table's keys, as in '/c/en/{word}'")
    _add_seed_and_workers_options(command)
    _add_input_options(command)


def _add_evaluate_arguments(command: ArgumentParser) -> None:
    add = command.add_argument
    add("vectors", nargs="+", metavar="VECTORS", help="later tables are compared with the first")
    add(
        "-b",
        "--benchmark",
        action="append",
        help="a file (word pairs or X.data.xml), simlex999 or wordsim353 (default: both)",
    )
    add("--unknown", choices=("skip", "mean"), help="skip unknown words, or use the mean vector")
    _add_json_option(command)
    _add_lexicon_options(
        command, "score this lexicon's linked pairs separately (default: the fit's)"
    )
    _add_input_options(command)


def _add_similar_arguments(command: ArgumentParser) -> None:
    command.add_argument("vectors", metavar="VECTORS", help=_VECTORS_HELP)
    command.add_argument("words", nargs="+", metavar="WORD", help="a word, or a sense like bank#1")
    _add_topn_option(command, 10)
    _add_json_option(command)
    _add_input_options(command)


def _add_synonyms_arguments(command: ArgumentParser) -> None:
    add = command.add_argument
    add("vectors", metavar="MODEL", help=_MODEL_HELP)
    add("words", nargs="*", metavar="WORD", help="default: each line of standard input")
    add("--antonyms", dest="list_antonyms", action="store_const", const=True, help="list opposites")
    add("--context", metavar="TEXT", help="a sentence that uses the word")
    add("--pos", help="the word's part of speech: n, v, a or r")
    add("-n", "--topn", type=int, metavar="N", help="maximum number of results (default: 10)")
    _add_json_option(command)
    add = command.add_argument_group("search synonyms").add_argument
    add("-o", "--output", metavar="FILE", help="write rules for Solr, Elasticsearch or OpenSearch")
    add("--all", action="store_true", help="export every headword of the lexicon")
    add("--min-score", type=float, metavar="X", help="from 0 to 1 (default: 0.7)")


def _add_senses_arguments(command: ArgumentParser) -> None:
    command.add_argument("vectors", metavar="MODEL", help=_MODEL_HELP)
    command.add_argument("words", nargs="+", metavar="WORD")
    _add_topn_option(command, 5)
    _add_json_option(command)


def _add_disambiguate_arguments(command: ArgumentParser) -> None:
    command.add_argument("vectors", metavar="MODEL", help=_MODEL_HELP)
    command.add_argument("word", nargs="?", metavar="WORD")
    command.add_argument("context", nargs="*", metavar="CONTEXT", help="a sentence that uses it")
    command.add_argument("--pos", help="the word's part of speech: n, v, a or r")
    add = command.add_argument_group("with a word").add_argument
    add("--before", action="append", metavar="SENTENCE", help="a preceding sentence; repeatable")
    add("--after", action="append", metavar="SENTENCE", help="a following sentence; repeatable")
    add = command.add_argument_group("with standard input").add_argument
    add("--document", action="store_true", help="use neighbouring lines, up to a blank line")
    add("--probabilities", action="store_true", help="add each key's probability to --json")
    _add_json_option(command)


def _add_compare_arguments(command: ArgumentParser) -> None:
    command.add_argument("vectors", metavar="MODEL", help=_MODEL_HELP)
    command.add_argument("a", nargs="?", metavar="A", help="a sentence")
    command.add_argument("b", nargs="?", metavar="B", help="another sentence")
    _add_json_option(command)


def _add_induce_arguments(command: ArgumentParser) -> None:
    command.add_argument("vectors", metavar="VECTORS", help=_VECTORS_HELP)
    command.add_argument("words", nargs="*", metavar="WORD", help="default: every word")
    command.add_argument("-o", "--output", required=True, help="a .csv, .tsv or .json file")
    _add_seed_and_workers_options(command)
    _add_input_options(command)


def _add_convert_arguments(command: ArgumentParser) -> None:
    command.add_argument("vectors", metavar="VECTORS", help=_VECTORS_HELP)
    _add_output_options(command)
    _add_input_options(command)


def _add_plot_arguments(command: ArgumentParser) -> None:
    command.add_argument("vectors", metavar="MODEL", help=_MODEL_HELP)
    command.add_argument("words", nargs="+", metavar="WORD")
    command.add_argument("-o", "--output", required=True, help="a .png or .svg file")
    command.add_argument("--before", action="store_true", help="also plot the input vectors")


def _add_output_options(command: ArgumentParser) -> None:
    add = command.add_argument_group("output").add_argument
    formats = ".safetensors (keeps senses), .txt, .vec, .bin, .kv or .npy; add .gz to compress"
    add("-o", "--output", required=True, metavar="OUT", help=formats)
    add("--output-format", choices=("model2vec",), help="write OUT as a model2vec directory")
    add("--rows", choices=("words", "senses", "both"), help="what to write as rows")
    add("--no-header", dest="header", action="store_const", const=False, help="omit the header")
    add("--unit", action="store_const", const=True, help="scale every vector to norm 1")
    add("--spaces", metavar="TEXT", help="what replaces spaces in keys, such as _")
    add("--neighbours", type=int, metavar="N", help="for each word of a .npy table (default: 100)")


def _add_input_options(command: ArgumentParser) -> None:
    add = command.add_argument_group("reading vectors").add_argument
    add("--limit", type=int, metavar="N", help="keep the first N words")
    add("--format", help="text, binary, fasttext, gensim, native, spacy or hf (default: detect)")
    add("--encoding", help="of the keys (default: UTF-8)")


class _AntonymsAction(Action):
    """Stores the path under the index of the preceding -l, or under 0 if there is none."""

    def __call__(
        self, parser: ArgumentParser, arguments: Namespace, path: Any, option: str | None = None
    ) -> None:
        lexicon_index = max(len(arguments.lexicon or ()) - 1, 0)
        if lexicon_index in arguments.antonyms:
            parser.error("each -a must follow a separate -l")
        arguments.antonyms = {**arguments.antonyms, lexicon_index: path}


def _add_lexicon_options(command: ArgumentParser, description: str) -> None:
    add = command.add_argument_group("lexicon").add_argument
    add("-l", "--lexicon", action="append", help=description)
    add(
        "-a", "--antonyms", action=_AntonymsAction, default={}, help="antonyms for the -l before it"
    )
    add("--lexicon-format", metavar="FORMAT", help="default: detect")
    add("--lexicon-encoding", metavar="ENCODING", help="default: detect")
    add("--lexicon-pattern", metavar="PATTERN", help="the template of its words, as in 'en_{word}'")
    add("--lexicon-relation", metavar="NAME", help="what a plain list's links are, as in synonym")
    add("--language", help="the language to read from a wiktextract file")


def _add_seed_and_workers_options(command: ArgumentParser) -> None:
    command.add_argument("--seed", type=int, metavar="N", help="default: 0")
    command.add_argument("--workers", type=int, metavar="N", help="threads (default: all cores)")


def _add_topn_option(command: ArgumentParser, default: int) -> None:
    description = f"number of nearest words (default: {default})"
    command.add_argument("-n", "--topn", type=int, default=default, metavar="N", help=description)


def _add_json_option(command: ArgumentParser) -> None:
    command.add_argument("--json", action="store_true", help="print JSON")


def _parse_list(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def _parse_setting(text: str) -> tuple[str, bool | float | int | str]:
    name, _, value = map(str.strip, text.partition("="))
    for number_type in int, float:
        try:
            return name.replace("-", "_"), number_type(value)
        except ValueError:
            pass
    return name.replace("-", "_"), {"true": True, "false": False}.get(value.lower(), value)


# Command name: (function that adds its arguments, help text).
_COMMANDS = {
    "fit": (_add_fit_arguments, "fit a table of vectors to a lexicon"),
    "evaluate": (_add_evaluate_arguments, "score tables on word pairs or a sense-tagged corpus"),
    "similar": (_add_similar_arguments, "list the nearest words to words or senses"),
    "synonyms": (_add_synonyms_arguments, "list synonyms or antonyms, or export search synonyms"),
    "senses": (
        _add_senses_arguments,
        "show each sense of a word, with its prior and its nearest words",
    ),
    "disambiguate": (
        _add_disambiguate_arguments,
        "rank a word's senses in a context, or tag each line of standard input",
    ),
    "compare": (
        _add_compare_arguments,
        "compare two sentences, or each tab-separated pair on standard input",
    ),
    "induce": (
        _add_induce_arguments,
        "induce senses from the vectors, and save them as a lexicon",
    ),
    "convert": (_add_convert_arguments, "write a table in another format"),
    "plot": (_add_plot_arguments, "plot words with their senses, synonyms and antonyms"),
}
