"""Join one author's short messages into texts that are long enough to be judged."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from verifier.data.screening import FEWEST_WORDS, is_long
from verifier.formats.corpora.collected import CollectedDocument
from verifier.sequences import batches
from verifier.text.text import Text

_MAX_POOL_WORD_COUNT = 300
_MIN_POOL_COUNT = 4  # for each author, if their words allow it


def pool_messages(
    documents: Sequence[CollectedDocument], texts: Sequence[Text]
) -> Iterator[tuple[CollectedDocument, Text]]:
    """Yield each document with its text, but for a named author's messages: those are joined in their order.

    A pool has the document of its first message.
    """
    messages: dict[str, dict[str, tuple[CollectedDocument, Text]]] = defaultdict(dict)
    for document, text in zip(documents, texts, strict=True):
        if document.author is None or is_long(text):
            yield document, text
        elif text.length:
            messages[document.author].setdefault(text.digest, (document, text))
    for pairs in messages.values():
        word_count = sum(text.length for _, text in pairs.values())
        pool_size = min(max(word_count // _MIN_POOL_COUNT, 2 * FEWEST_WORDS), _MAX_POOL_WORD_COUNT)
        pools = list(batches(pairs.values(), lambda pair: pair[1].length, pool_size))
        if len(pools) > 1 and sum(text.length for _, text in pools[-1]) < FEWEST_WORDS:
            pools[-2:] = [pools[-2] + pools[-1]]
        yield from ((pool[0][0], Text("\n\n".join(text.string for _, text in pool), keep_all=True)) for pool in pools)
