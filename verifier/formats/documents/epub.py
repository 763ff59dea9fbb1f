"""EPUB 2 and 3: the chapters, in the order of the spine."""

from collections import ChainMap
from collections.abc import Iterator
from functools import cache

from verifier.errors import InputError
from verifier.formats.documents import body as reasons
from verifier.formats.documents.archive import Archive, linked
from verifier.formats.documents.body import Body
from verifier.formats.documents.css import parse_class_styles
from verifier.formats.documents.html import add_html, parse_html
from verifier.formats.documents.source import Source
from verifier.formats.documents.trees import Element, attribute

# The types in EPUB 2's <guide>. EPUB 3 marks the same inside the chapters.
_GUIDE = {
    **dict.fromkeys(("toc", "index", "loi", "lot"), reasons.CONTENTS),
    **dict.fromkeys(("cover", "title-page", "copyright-page", "colophon", "dedication"), reasons.FRONT_MATTER),
    "bibliography": reasons.REFERENCES,
    "notes": reasons.NOTE,
}
_ENCRYPTION = "META-INF/encryption.xml"


def read(source: Source) -> Iterator[Body]:
    archive, body = Archive(source), Body()
    ciphers = archive.xml(_ENCRYPTION).iter("{*}CipherReference") if _ENCRYPTION in archive else ()
    encrypted = {linked("", cipher.get("URI", "")) for cipher in ciphers}  # fonts alone, in a book without DRM
    read_styles = cache(lambda name: parse_class_styles(archive.read(name).decode(errors="replace")))
    for name, reason in _chapters(archive):
        if name in encrypted:
            raise InputError(f"{source.path} is encrypted (DRM); get a copy without")
        root = _parse(archive, name)
        if reason:
            chapter = Body()
            add_html(root, chapter)
            body.add_paragraph(chapter.document(), reason)
        else:
            links = (linked(name, link.get("href", "")) for link in root.iter("{*}link"))
            styles = [read_styles(link) for link in links if link.lower().endswith(".css") and link in archive]
            add_html(root, body, ChainMap(*reversed(styles)))
    yield body


def _chapters(archive: Archive) -> Iterator[tuple[str, str | None]]:
    """The name of each, and the reason if it is left out."""
    location = attribute(archive.xml("META-INF/container.xml").find(".//{*}rootfile"), "full-path") or ""
    location = location if location in archive else linked("", location)  # OCF defines it as a URL
    package = archive.xml(location)
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    guide = {
        linked(location, link): _GUIDE.get(reference.get("type", ""))
        for reference in package.iterfind("{*}guide/{*}reference")
        if "#" not in (link := reference.get("href", ""))  # or else it is only a part of the chapter
    }
    for entry in package.iterfind("{*}spine/{*}itemref"):
        item = items[entry.get("idref")]
        name = linked(location, item.get("href", ""))
        if "nav" in item.get("properties", "").split():
            yield name, reasons.CONTENTS
        elif "html" in item.get("media-type", ""):
            yield name, guide.get(name) or (reasons.FRONT_MATTER if entry.get("linear") == "no" else None)


def _parse(archive: Archive, name: str) -> Element:
    try:
        return archive.xml(name)
    except InputError as error:
        if "well-formed" not in str(error):
            raise
    return parse_html(archive.read(name).decode("utf-8-sig"))  # as e-readers do with HTML that is not XML
