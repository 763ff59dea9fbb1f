"""Sizes past which input is refused. docs/formats.md states them for users."""

from verifier.errors import InputError

DOCUMENT_CHARACTERS = 10_000_000  # three times War and Peace
DOCUMENT_BYTES = 4 * DOCUMENT_CHARACTERS
KNOWN_DOCUMENTS = 10_000
CANDIDATES = 1000
CANDIDATE_DOCUMENTS = 20_000  # of all candidates together
RANKED_PAIRS = 250_000  # candidates × questioned texts
RANKED_CHARACTERS = 100_000_000  # of all the texts of a ranking
LINE_CHARACTERS = 50_000_000  # two long novels, each character escaped as \uXXXX
COLLECTION_DOCUMENTS = 200_000  # of a collection, or in a mailbox
UNPACKED_BYTES = 500_000_000  # a model, a PDF, a mailbox, or a zip archive such as a .docx
MARKUP_BYTES = 100_000_000  # XML, HTML, RTF or a mail message, which take several times that in memory
SOURCE_BYTES = 5_000_000  # Markdown, LaTeX or subtitles, whose parsers are slow
CUE_CHARACTERS = 5000  # one SubStation subtitle; pysubs2 takes quadratic time over it
MAX_CHAT_LOG_BYTES = 100_000_000  # a text file, which is a document unless it is a conversation
MAX_CONVERSATION_CHARACTERS = 4_000_000  # of a collection's messages; past this, each speaker's are sampled
MAX_ZIP_ENTRY_COUNT = 100_000
MAX_ZIP_DIRECTORY_DEPTH = 50
PDF_PAGES = 20_000
PDF_STREAM_BYTES = 100_000_000
NESTING = 1000  # of XML, HTML or RTF
SOURCE_NESTING = 50  # of Markdown, LaTeX or a mail's parts, whose parsers recurse
STYLE_NESTING = 20  # styles based on styles; those further up are ignored
COMPARED_CHARACTERS = 50_000_000  # in all; how many documents is up to the method
MAX_STYLE_CHANGE_UNIT_COUNT = 20_000  # lines of one document
MAX_LINK_COUNT = 100_000  # in the ranking.json that `run` writes; all pairs of 447 documents
TRAINING_PROBLEMS = 10_000  # of one corpus; past either of these, a sample is trained on
TRAINING_CHARACTERS = 100_000_000


def require_document_length(characters: int, name: object) -> None:
    if characters > DOCUMENT_CHARACTERS:
        raise InputError(f"{name} is past the limit of {DOCUMENT_CHARACTERS:,} characters")


def require_collection_size(count: int, name: object) -> None:
    if count > COLLECTION_DOCUMENTS:
        raise InputError(f"{name} is past the limit of {COLLECTION_DOCUMENTS:,} documents")


def require_known_count(count: int) -> None:
    if count > KNOWN_DOCUMENTS:
        raise InputError(f"{count:,} known documents is past the limit of {KNOWN_DOCUMENTS:,}")


def require_comparable(count: int, most: int, method: str) -> None:
    if count > most:
        raise InputError(
            f"{count:,} documents is past the limit of {most:,} that the {method} method compares at once; "
            "split the collection"
        )


def require_compared_length(characters: int) -> None:
    if characters > COMPARED_CHARACTERS:
        raise InputError(
            f"{characters:,} characters is past the limit of {COMPARED_CHARACTERS:,} that are compared at once; "
            "split the collection, or use excerpts"
        )


def require_ranking_size(candidates: int, documents: int, questioned: int, characters: int) -> None:
    for count, limit, what in (
        (candidates, CANDIDATES, "candidates"),
        (documents, CANDIDATE_DOCUMENTS, "documents by candidates"),
        (candidates * questioned, RANKED_PAIRS, "pairs of a candidate and a questioned text"),
        (characters, RANKED_CHARACTERS, "characters to rank by"),
    ):
        if count > limit:
            raise InputError(f"{count:,} {what} is past the limit of {limit:,}")
