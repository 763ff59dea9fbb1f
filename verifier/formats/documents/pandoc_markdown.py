"""Rewrite the syntax of Pandoc's Markdown that CommonMark would leave in the text."""

import re
from html import escape

_ATTRIBUTES = r"""\{(?: ?(?:[#.][\w:.-]+|[\w-]+=(?:"[^"\n]*"|[^\s{}"]+)|-))++ ?\}"""
_DIV_FENCE = re.compile(r"(?m)^:{3,}[^\n]{0,200}$")
_SPAN = re.compile(rf"(?<![!\]])\[([^\[\]]{{0,2000}})\]{_ATTRIBUTES}")
_TRAILING_ATTRIBUTES = re.compile(rf"(?m)(?<=[)`]){_ATTRIBUTES}|(?<=\S) {_ATTRIBUTES}$")
_SCRIPT = re.compile(r"(?<![\\\[~^])([~^])([\w+−-]{1,20})\1(?![~^])")
_COLUMN_RULE = re.compile(r" {0,8}-{3,}(?: +-{2,})+ *")
_OUTER_RULE = re.compile(r" {0,8}-{5,}[- ]*")
_GRID_RULE = re.compile(r"\+(?:[-=:]{2,}\+)+ *")
_CAPTION = re.compile(r" {0,3}(?:Table)?: \S")
_MAX_TABLE_BLOCK_COUNT = 500


def convert_pandoc_syntax(text: str) -> str:
    """Return CommonMark for simple, multiline and grid tables, line blocks, attributes, divs and scripts."""
    text = _DIV_FENCE.sub("", text)
    text = _SCRIPT.sub(r"\2", _TRAILING_ATTRIBUTES.sub("", _SPAN.sub(r"\1", text)))
    blocks, output, index = text.split("\n\n"), list[str](), 0
    while index < len(blocks):
        if end := _find_table_end(blocks, index):
            output.append(f"<table><tr><td>{escape(' '.join(' '.join(blocks[index:end]).split()))}</td></tr></table>")
        else:
            output.append(_convert_line_block(blocks[index]))
        index = end or index + 1
    return "\n\n".join(output)


def _find_table_end(blocks: list[str], start: int) -> int | None:
    """Return the index of the block after the table and its caption, or None if no table starts at `start`."""
    lines = blocks[start].strip("\n").split("\n")
    has_columns = len(lines) > 1 and any(map(_COLUMN_RULE.fullmatch, lines[:4]))
    if not (has_columns or _GRID_RULE.fullmatch(lines[0])) or blocks[start].count("```") % 2:
        return None
    end = start + 1
    if _OUTER_RULE.fullmatch(lines[0]):  # a multiline table has blank lines between its rows, and a closing rule
        indices = range(start, min(start + _MAX_TABLE_BLOCK_COUNT, len(blocks)))
        end = next((i + 1 for i in indices if _OUTER_RULE.fullmatch(blocks[i].rstrip().rpartition("\n")[2])), end)
    return end + (end < len(blocks) and _CAPTION.match(blocks[end]) is not None)


def _convert_line_block(block: str) -> str:
    lines = block.split("\n")
    is_line_block = all(line.startswith("| ") and "|" not in line[1:] for line in lines if line)
    return "\n".join(line[1:].lstrip() for line in lines) if is_line_block else block
