"""The HTML exports of Telegram Desktop and DiscordChatExporter."""

from collections.abc import Iterator

from lxml import etree

from verifier.formats.conversations.messages import FORWARDED, HANDLE_OR_LINK, QUOTED_REPLY, Message

type Element = etree._Element

_CLASS_REASONS = frozendict(
    {"chatlog__markdown-mention": HANDLE_OR_LINK, "chatlog__markdown-quote": QUOTED_REPLY},
    **{"chatlog__edited-timestamp": "", "chatlog__markdown-timestamp": ""},
)
_TAG_REASONS = frozendict(blockquote=QUOTED_REPLY, pre="code")


def parse_html_export(root: Element) -> list[Message]:
    """Return the messages, or [] if `root` is any other page."""
    if _find_by_class(root, "div", "chatlog") is not None:
        return list(_parse_discord(root))
    return list(_parse_telegram(root)) if _find_by_class(root, "div", "history") is not None else []


def _parse_telegram(root: Element) -> Iterator[Message]:
    speaker = ""  # a "joined" message has the previous one's sender
    for element in root.iter("div"):
        if not {"message", "default"} <= _get_classes(element):
            continue
        body = _find_by_class(element, "div", "body")
        for child in () if body is None else body:
            classes = _get_classes(child)
            if "from_name" in classes:
                speaker = (child.text or "").strip().partition(" via @")[0]
            elif speaker and "text" in classes:
                yield _convert_content(speaker, child)
            elif speaker and "forwarded" in classes and (text := _find_by_class(child, "div", "text")) is not None:
                yield _convert_content(speaker, text).remove_text(FORWARDED)


def _parse_discord(root: Element) -> Iterator[Message]:
    for group in root.iter("div"):
        if "chatlog__message-group" not in _get_classes(group):
            continue
        author = _find_by_class(group, "span", "chatlog__author")
        if author is None or _find_by_class(group, "span", "chatlog__author-tag") is not None:  # the tag marks a bot
            continue
        nickname = (author.text or "").strip()
        for content in group.iter("div"):
            if "chatlog__content" in _get_classes(content):
                message = _convert_content(author.get("title") or nickname, content)
                yield message._replace(account_id=author.get("data-user-id", ""), aliases=(nickname,))


def _convert_content(speaker: str, content: Element) -> Message:
    parts, omissions = list[str](), list[tuple[str, str]]()
    walker = etree.iterwalk(content, events=("start", "end"))
    for event, element in walker:
        if event == "end":
            parts.append(element.tail or "" if element is not content else "")
        elif (reason := _get_reason(element)) is not None:
            omissions += [(reason, "".join(map(str, element.itertext())))] * bool(reason)
            walker.skip_subtree()
        else:
            parts.append("\n" if element.tag == "br" else element.get("alt") or element.text or "")
    return Message(speaker, "".join(parts), tuple(omissions))


def _get_reason(element: Element) -> str | None:
    """Return why the element's text is left out, "" if it is dropped without a record, or None if it is kept."""
    if element.tag == "a" and "ShowMention" in element.get("onclick", ""):
        return HANDLE_OR_LINK
    reasons = (_CLASS_REASONS[name] for name in _get_classes(element) if name in _CLASS_REASONS)
    return next(reasons, _TAG_REASONS.get(element.tag))


def _get_classes(element: Element) -> set[str]:
    return set(element.get("class", "").split())


def _find_by_class(root: Element, tag: str, class_name: str) -> Element | None:
    return next((element for element in root.iter(tag) if class_name in _get_classes(element)), None)
