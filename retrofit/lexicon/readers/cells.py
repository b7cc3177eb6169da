"""The syntax of one spreadsheet cell, in both directions."""

import ast
import re
from typing import Any

import orjson

from retrofit.errors import RetrofitError
from retrofit.lexicon.readers.layout import COMMAS

NULL_SYMBOLS = ("-", "--", "\N{EN DASH}", "\N{EM DASH}", "n/a", "#n/a", "<na>")
NULL_WORDS = ("na", "nan", "none", "null")  # also sodium, grandma, and two ordinary words
PYTHON_LIST = re.compile(r"""\[\s*+(('[^'\\\n]*+'|"[^"\\\n]*+")\s*+(,\s*+|(?=\])))*+\]""")

_FORMULA_PREFIXES = ("=", "+", "-", "@", "'")
_SEMICOLONS = ";；؛"
_ESCAPED_CHARACTER = re.compile(rf"[\\{COMMAS}{_SEMICOLONS}|(\[“]")
# An escape, parenthesised text, or the comma of 10,000, 1,2-diol or N,N-dimethyl.
_LITERAL = r"\\.|\([^()\\|\n]*+\)|(?<=\d),(?=\d)|(?<=\b[A-Z]),(?=[A-Z]'?-)|(?<=\d'),(?=\d)"
_BAR_ITEM = re.compile(r"(?:\\.|[^|\n])++")
_SEMICOLON_ITEM = re.compile(rf"(?:{_LITERAL}|[^{_SEMICOLONS}\n])++")
_COMMA_ITEM = re.compile(rf"(?:{_LITERAL}|[^{COMMAS}\n])++")
_WEIGHT = re.compile(r"(?<=[^\\])\((-?\d*+[.,e][\d.e+-]++)\)$")  # not the end of "form (1040)"
_AMBIGUOUS_NUMBER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_GROUPED_NUMBER = re.compile(r"([1-9]\d{0,2}([.,'’\s])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")


def format_cell(column: str, value: Any) -> str:
    if column == "targets" and value:
        text = orjson.dumps(value).decode()
    elif isinstance(value, dict):
        text = ", ".join(f"{_escape_term(term)} ({weight})" for term, weight in value.items())
    elif isinstance(value, list):
        text = ", ".join(map(_escape_term, value))
    else:
        text = str(value).strip()
    if column == "frequency" and _AMBIGUOUS_NUMBER.fullmatch(text):
        text += "0"
    return "'" + text if text.startswith(_FORMULA_PREFIXES) else text


def _escape_term(term: str) -> str:
    if term.lower() in (*NULL_SYMBOLS, *NULL_WORDS):
        return "\\" + term
    return _ESCAPED_CHARACTER.sub(r"\\\g<0>", term)


def remove_formula_escape(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell[1:2] in _FORMULA_PREFIXES else cell


def parse_terms(cell: str, location: str) -> dict[str, str]:
    """Return the weight of each term of a cell such as "large, huge (0.5)"."""
    if PYTHON_LIST.fullmatch(cell):  # as pandas writes a list
        return dict.fromkeys(ast.literal_eval(cell.replace("\n", " ")), "1")
    if cell.startswith("“") and "”" not in cell:
        raise RetrofitError(
            f'{location}: {cell[:60]!r} starts with curly quotes. Use straight ones: ".'
        )
    weights = {}
    for item in filter(None, map(str.strip, _split_items(cell, location))):
        match = _WEIGHT.search(item)
        term, weight = (item[: match.start()], match[1]) if match else (item, "1")
        weights[re.sub(r"\\(.)", r"\1", term).strip()] = weight.replace(",", ".")
    return weights


def _split_items(cell: str, location: str) -> list[str]:
    """Split at line breaks, and at the first of `|`, `;` and `,` that the cell contains."""
    unescaped_text = re.sub(r"\\.", "", cell)
    if "|" in unescaped_text:
        return _BAR_ITEM.findall(cell)
    comma_items = _COMMA_ITEM.findall(cell)
    if not any(semicolon in unescaped_text for semicolon in _SEMICOLONS):
        return comma_items
    semicolon_items = _SEMICOLON_ITEM.findall(cell)
    if semicolon_items == cell.split("\n"):  # Every semicolon is in parentheses.
        return comma_items
    if comma_items != list(filter(None, cell.split("\n"))):
        raise RetrofitError(
            f"{location}: {cell[:60]!r} has both commas and semicolons. Separate its terms "
            "with | if they contain commas, and otherwise with one of the two."
        )
    return semicolon_items


def normalize_frequency(cell: str, location: str) -> str:
    """Remove thousands separators, and replace a decimal comma with a point."""
    if _AMBIGUOUS_NUMBER.fullmatch(cell):
        integer, fraction = re.split("[.,]", cell)
        raise RetrofitError(
            f"{location}: the frequency {cell!r} has a thousands separator or a decimal mark. "
            f"Write {integer}{fraction} or {integer}.{fraction}0."
        )
    if match := _GROUPED_NUMBER.fullmatch(cell):
        return f"{match[1].replace(match[2], '')}.{match[3] or 0}"
    return cell.replace(",", ".")


def parse_targets(cell: str, location: str) -> Any:
    try:
        return orjson.loads(cell)
    except orjson.JSONDecodeError:
        raise RetrofitError(
            f"{location}: the targets cell {cell[:60]!r} is not a JSON object. Fix it or clear it."
        ) from None
