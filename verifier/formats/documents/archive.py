"""The zip archives that hold .docx, .odt and .epub."""

import io
import posixpath
import zipfile
from urllib.parse import unquote

from verifier import limits
from verifier.errors import InputError
from verifier.formats.documents.source import Source
from verifier.formats.documents.trees import Element, parse_xml

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # what Word saves with a password, and as .doc


class Archive:
    """Unpacks only the members that are asked for, and of those no more than the limit in all."""

    def __init__(self, source: Source) -> None:
        self._path, data = source.path, source.data(limits.UNPACKED_BYTES)
        if data.startswith(_COMPOUND_FILE):
            raise InputError(f"{source.path} has a password, or is an old .doc; save a copy as .docx without one")
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        self._members = {member.filename.lower(): member for member in self._zip.infolist()}
        self._unpacked = 0

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._members

    def read(self, name: str) -> bytes:
        member = self._members[name.lower()]
        self._unpacked += member.file_size
        if self._unpacked > limits.MARKUP_BYTES:
            raise InputError(f"{self._path} unpacks past the limit of {limits.MARKUP_BYTES:,} bytes of markup")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile("these formats allow no other compression, and zipfile would not bound it")
        with self._zip.open(member) as file:
            return file.read(member.file_size)  # the stated size may be a lie

    def xml(self, name: str) -> Element:
        return parse_xml(self.read(name), self._path)


def linked(member: str, link: str) -> str:
    """The name of the member that a link in `member` points to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(member), unquote(link.partition("#")[0]))).lstrip("/")
