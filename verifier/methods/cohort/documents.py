"""Divide one author's texts into documents, and documents into chunks of bounded length."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from verifier.methods.cohort.features import count_tokens
from verifier.text.text import Span

MAX_CHUNK_TOKEN_COUNT = 4096  # the longest that the weights have learned from
MIN_DOCUMENT_TOKEN_COUNT = 128  # a shorter text is a message, and is pooled with its author's others
_PAGE_TOKEN_COUNT = 400

type Chunk = tuple[Span, ...]  # counted together
type Document = tuple[Span, ...]  # one text, or pooled messages


def group_documents(spans: Sequence[Span]) -> list[Document]:
    """Return each long text alone, and then all the messages as one document."""
    messages = tuple(span for span in spans if 0 < span.stop - span.start < MIN_DOCUMENT_TOKEN_COUNT)
    texts: list[Document] = [(span,) for span in spans if span.stop - span.start >= MIN_DOCUMENT_TOKEN_COUNT]
    return [*texts, messages] if messages else texts


def list_cohort_documents(authors: Sequence[Sequence[Span]]) -> list[Document]:
    """Return the distinct documents of all authors, each one's first before anyone's second.

    The order follows from the texts alone. An author's messages are pooled into pages.
    """
    seen, ranked = set[Span | str](), list[tuple[int, Document]]()
    for spans in sorted(
        (sorted(spans, key=_get_sort_key) for spans in authors), key=lambda spans: [*map(_get_sort_key, spans)]
    ):
        distinct = {span.text.digest if span == span.text.whole else span: span for span in spans}
        documents = group_documents([span for key, span in distinct.items() if key not in seen])
        seen.update(distinct)
        pages = (
            page
            for document in documents
            for page in (split_document(document, _PAGE_TOKEN_COUNT) if document[1:] else [document])
        )
        ranked += enumerate(pages)
    return [document for _, document in sorted(ranked, key=lambda pair: (pair[0], _get_sort_key(pair[1][0])))]


def _get_sort_key(span: Span) -> tuple[str, int]:
    return span.text.digest, span.start


def split_document(document: Document, max_token_count: int = MAX_CHUNK_TOKEN_COUNT) -> list[Chunk]:
    """Return as few chunks of about equal length as `max_token_count` allows. A message is never split."""
    token_count = count_tokens(document)
    chunk_count = -(-token_count // max_token_count)
    if chunk_count == 1:
        return [document]
    if len(document) == 1:
        text, start, _ = document[0]
        edges = (start + token_count * index // chunk_count for index in range(chunk_count + 1))
        return [(Span(text, *pair),) for pair in pairwise(edges)]
    offset = 0

    def get_chunk_index(span: Span) -> int:
        nonlocal offset
        offset += span.stop - span.start
        return (offset - 1) * chunk_count // token_count

    return [tuple(spans) for _, spans in groupby(document, get_chunk_index)]
