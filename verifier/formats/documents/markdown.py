"""Markdown: CommonMark with tables, footnotes and front matter, read as the HTML that it stands for."""

import re
from collections import defaultdict
from collections.abc import Iterator
from html import escape

from markdown_it import MarkdownIt
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from verifier import limits
from verifier.formats.documents.body import Body
from verifier.formats.documents.html import add_html, parse_html
from verifier.formats.documents.pandoc_markdown import convert_pandoc_syntax
from verifier.formats.documents.source import Source, TooDeepError

_COMPARISON = re.compile(r"<\w+(?:\s+\w+)+\s*>")  # CommonMark sees a tag in "if x<a and y>b"
_FRONT_MATTER = re.compile(r"""---+[ \t]*\n\s*(?:#.*\n\s*)*["']?[\w.-]+(?: [\w.-]+)?["']? ?:\s""")
# The HTML parser would take all that follows one of these for the element's content.
_CONTAINER_TAG = re.compile(
    r"(?i)(?<![`\\])<(/?)(title|script|style|textarea|template|noscript|noframes|noembed|xmp|plaintext|svg|math|canvas"
    r"|iframe|object|audio|video|select|button|nav|aside|footer|header|main|article|address|dialog|menu|table|caption"
    r"|figcaption|blockquote|pre|del|rt|rp)(?:\s[^<>]{0,500})?(?<!/)>"
)


def read(source: Source) -> Iterator[Body]:
    text = source.text(limits.SOURCE_BYTES).replace("\r\n", "\n").replace("\r", "\n")
    parser = MarkdownIt("commonmark", {"maxNesting": limits.SOURCE_NESTING}).enable(["table", "strikethrough"])
    parser.use(footnote_plugin).use(deflist_plugin)
    if _FRONT_MATTER.match(text):  # otherwise a leading "---" is a thematic break
        parser.use(front_matter_plugin)
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False)  # "$5 or $6" is no formula
    notes: dict[str, object] = {}
    tokens = parser.parse(_escape_unclosed_tags(convert_pandoc_syntax(text)), notes)
    if any(token.level >= limits.SOURCE_NESTING - 1 for token in tokens):  # the parser drops what is deeper
        raise TooDeepError
    for token in tokens:
        if token.type == "code_block":  # prose is often indented too, so this is not taken to be code
            token.type, token.content = "html_block", f"<pre>{escape(token.content)}</pre>"
        for child in token.children or ():
            if child.type == "softbreak":  # verse and lists of references are known by their lines
                child.type, child.content = "html_inline", "<br>"
            elif child.type == "html_inline" and _COMPARISON.fullmatch(child.content):
                child.type = "text"
    body = Body()
    add_html(parse_html(parser.renderer.render(tokens, parser.options, notes)), body)
    yield body


def _escape_unclosed_tags(text: str) -> str:
    """Escape each container tag that has no end tag: the writer mentions it, as in "the <title> of the page"."""
    open_offsets = defaultdict[str, list[int]](list)
    for tag in _CONTAINER_TAG.finditer(text):
        if not tag[1]:
            open_offsets[tag[2].lower()].append(tag.start())
        elif open_offsets[tag[2].lower()]:
            open_offsets[tag[2].lower()].pop()
    unclosed = {offset for offsets in open_offsets.values() for offset in offsets}
    return _CONTAINER_TAG.sub(lambda tag: "\\" * (tag.start() in unclosed) + tag[0], text)
