"""Collections of files: <author>/<document>, a course system's download, or a flat folder."""

import os
from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from verifier import limits
from verifier.errors import InputError, Unreadable, Warn
from verifier.formats.conversations.messages import Speaker, merge_by_name
from verifier.formats.conversations.selection import ALL_SPEAKERS, find_speakers
from verifier.formats.corpora.collected import CollectedDocument, with_one_spelling
from verifier.formats.corpora.course_downloads import extract_submission_field, find_students, is_blackboard_receipt
from verifier.formats.corpora.file_name_authors import infer_authors
from verifier.formats.corpora.speaker_documents import SpeakerPolicy, build_speaker_documents
from verifier.formats.documents.batches import read_files, warn_of_several_writers
from verifier.formats.documents.finding import documents_in, list_directory, only_documents
from verifier.formats.documents.reading import Writing, get_speakers, select_writings
from verifier.formats.folders import listing, name_of
from verifier.formats.outputs import is_own_output
from verifier.formats.zip_paths import ZipPath
from verifier.problem import Document
lazy from verifier.formats.conversations.transcripts import is_role_label

_STYLO_SETS = {"primary_set", "secondary_set", "reference_set", "training_set", "test_set"}


def read_folder(
    folder: Path, encoding: str, warn: Warn, needs_authors: bool, but: Container[str], policy: SpeakerPolicy
) -> list[CollectedDocument]:
    """`but` holds the real paths of files to leave out."""
    builder = _CollectionBuilder(folder, encoding, warn, needs_authors, but, policy)
    scan_warnings: list[str] = []
    all_files = documents_in(folder, scan_warnings.append)
    limits.require_collection_size(len(all_files), folder)
    if students := find_students(folder, all_files):
        for warning in scan_warnings:
            warn(warning)
        builder.add_submissions([file for file in all_files if file.stem.lower() != "readme"], students)
        return builder.build()
    subfolders, files = _unwrapped(folder, warn, needs_authors)
    if sets := [subfolder for subfolder in subfolders if subfolder.name.lower() in _STYLO_SETS]:
        raise InputError(f"{folder} holds stylo's sets, which are not authors; give one of them, such as {sets[0]}")
    builder.add_loose_files(only_documents(files, warn), names_give_authors=not subfolders)
    for subfolder in subfolders:
        builder.add_author_directory(subfolder)
    return builder.build()


@dataclass
class _CollectionBuilder:
    root: Path
    encoding: str
    warn: Warn
    needs_authors: bool
    excluded_paths: Container[str]
    policy: SpeakerPolicy
    documents: list[CollectedDocument] = field(default_factory=list)
    conversations: dict[str, list[Speaker]] = field(default_factory=dict)  # whose speakers are authors, by file id

    def build(self) -> list[CollectedDocument]:
        conversations = (
            # "Speaker 1" is a different person in each file.
            [
                replace(speaker, name=f"{speaker.name} ({file_id})")
                if len(self.conversations) > 1 and is_role_label(speaker.name)
                else speaker
                for speaker in speakers
            ]
            for file_id, speakers in self.conversations.items()
        )
        budget = self.policy.max_document_count and max(self.policy.max_document_count - len(self.documents), 1)
        return self.documents + build_speaker_documents(merge_by_name(conversations), budget, self.root, self.warn)

    def add_submissions(self, files: Sequence[Path], students: dict[Path, str]) -> None:
        for writings in self._read_files(files):
            file = writings[0].file
            if is_blackboard_receipt(file):
                text = extract_submission_field(writings[0].text)
                writings = [writings[0]._replace(text=Document(text))] if text else []
            for writing in self._select_speaker(writings, students.get(file), is_required=True):
                self._add_document(writing, students.get(file))
        self.documents = with_one_spelling(self.documents, self.root, self.warn)

    def add_loose_files(self, files: Sequence[Path], names_give_authors: bool) -> None:
        """A mail's author is its sender. Other files' authors come from their names."""
        writings_by_file = self._read_files(files)
        unsigned = [writings[0].file for writings in writings_by_file if writings[0].speaker or not writings[0].writer]
        authors = infer_authors(unsigned, self.needs_authors, self.warn) if names_give_authors else {}
        for writings in writings_by_file:
            author = authors.get(writings[0].file)
            for writing in self._select_speaker(writings, author, is_required=False):
                self._add_document(writing, author if writing.speaker else writing.writer or author)
        self.documents = with_one_spelling(self.documents, self.root, self.warn)

    def add_author_directory(self, directory: Path) -> None:
        is_archive = isinstance(directory, ZipPath) and directory.suffix.lower() == ".zip"
        author = name_of(Path(directory.stem if is_archive else directory.name))
        try:
            writings_by_file = self._read_files(documents_in(directory, self.warn))
        except InputError as error:
            self.warn(Unreadable(error))
            return
        if not writings_by_file:
            self.warn(f"passed over {directory}, which holds no document that can be read")
        selected = [
            writing
            for writings in writings_by_file
            for writing in self._select_speaker(writings, author, is_required=self.needs_authors)
        ]
        mail = [writing for writing in selected if writing.writer and not writing.speaker]
        if self.needs_authors:
            warn_of_several_writers(mail, self.warn)
        is_mixed = not self.needs_authors and len({writing.writer for writing in mail}) > 1
        for writing in selected:
            self._add_document(writing, writing.writer if is_mixed else author)

    def _read_files(self, files: Sequence[Path]) -> list[list[Writing]]:
        included = [file for file in files if os.path.realpath(file) not in self.excluded_paths]
        return read_files(included, self.encoding, self.warn, self.policy.names)

    def _select_speaker(self, writings: list[Writing], author: str | None, is_required: bool) -> list[Writing]:
        """Return the writings of one file that belong to `author`.

        A conversation in which no speaker can be identified as `author` is an error if `is_required` is set.
        Otherwise it returns [], and its speakers become authors.
        """
        speakers = get_speakers(writings)
        try:
            if not speakers:
                return select_writings(writings, (), is_required) if writings else []
            if speaker := self._identify_author(speakers, author, is_required):
                return select_writings(writings, (speaker.name,))
            if is_required:
                return select_writings(writings, self.policy.names if ALL_SPEAKERS in self.policy.names else ())
            file = writings[0].file
            self.conversations[self._get_id(file)] = self.policy.filter_speakers(speakers, file)
        except InputError as error:
            self.warn(Unreadable(error))
        return []

    def _identify_author(self, speakers: Sequence[Speaker], author: str | None, is_required: bool) -> Speaker | None:
        if author and len(matches := find_speakers(speakers, (author, author.replace("_", " ")))) == 1:
            return matches[0]
        matches = list(speakers) if len(speakers) == 1 else find_speakers(speakers, self.policy.names)
        if len(matches) != 1:
            return None
        if is_role_label(matches[0].name) and (author or not self.needs_authors):
            return matches[0]
        if is_required and len(speakers) > 1:
            self.warn(f"the messages of the speaker {matches[0].name} were attributed to the author {author}")
        return matches[0] if is_required else None

    def _add_document(self, writing: Writing, author: str | None) -> None:
        self.documents.append(CollectedDocument(self._get_id(writing.file) + writing.part, author, writing.text))
        limits.require_collection_size(len(self.documents), self.root)

    def _get_id(self, file: Path) -> str:
        return "/".join(name_of(Path(part)) for part in file.relative_to(self.root).parts)


def _unwrapped(folder: Path, warn: Warn, needs_authors: bool) -> tuple[list[Path], list[Path]]:
    """The subfolders and the loose files, one level down if unzipping added one.

    A lone subfolder of documents is one author's where authors are needed, and otherwise a flat folder.
    """
    subfolders, files = contents(folder)
    if len(subfolders) == 1 and not only_documents(files, lambda _: None):
        inner_folders, inner_files = contents(subfolders[0])
        if len(inner_folders) > len(inner_files):
            warn(f"{folder} holds only {subfolders[0].name}, so the folders in that were taken as the authors")
        elif needs_authors or inner_folders:
            return subfolders, files
        return inner_folders, files + inner_files
    return subfolders, files


def contents(folder: Path) -> tuple[list[Path], list[Path]]:
    """Without a README, or a folder of our own results, which would change how the collection is read next time."""
    subfolders, files = list_directory(folder)
    subfolders = [subfolder for subfolder in subfolders if not _holds_results(subfolder)]
    return subfolders, [file for file in files if file.stem.lower() != "readme"]


def _holds_results(folder: Path) -> bool:
    try:
        subfolders, files = listing(folder)
    except InputError:  # it is reported when it is read
        return False
    return bool(files) and not subfolders and all(map(is_own_output, files))
