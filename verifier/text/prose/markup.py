"""HTML, XML, Markdown and forum markup that were pasted into plain text."""

from verifier.text.patterns import lazy
from verifier.text.prose.cuts import Cut, Omission
from verifier.text.prose.lines import Sheet

_SIGN_OF_TAGS = lazy(r"(?i)<(?:/[a-z][\w:.-]*>|br ?/?>|p>|!doctype|!--|\?xml|[a-z]\w* ?/>|(?:img|pb|lb|p) \w+=)")
_MARKDOWN_HEADING = lazy(r"#(?<![^\n]#)#{0,5} +(?=\S)")
_MARKDOWN_LINK = lazy(r"(!?\[)[^\[\]\n]{0,300}(\]\((?:\w+:|[/#.]|[\w-]+[./])[^()\s]{0,2000}(?: \"[^\"\n]{0,200}\")?\))")
_FORUM_QUOTE = lazy(r"(?is)\[quote(?:(?!\[quote).){0,20000}?\[/quote\]")


def without_tags(text: str) -> tuple[str, list[Omission]]:
    if "<" not in text or not _SIGN_OF_TAGS.search(text):
        return text, []
    from verifier.text.prose.tags import TagStripper  # slow to load, and most texts never get here

    return TagStripper().strip(text)


def light_markup(sheet: Sheet) -> list[Cut]:
    spans, quotes = [], []
    if "](" in sheet.signs:
        for link in _MARKDOWN_LINK.finditer(sheet.text):
            spans += [link.span()] if link[1] == "![" else [link.span(1), link.span(2)]
    if "[/]" in sheet.signs:
        quotes = [Cut(*quote.span(), "block quotation") for quote in _FORUM_QUOTE.finditer(sheet.text)]
    if "#" in sheet.signs:
        spans += [heading.span() for heading in _MARKDOWN_HEADING.finditer(sheet.text)]
    return [Cut(*span, "markup") for span in spans] + quotes
