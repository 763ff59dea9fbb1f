"""Project Gutenberg's front and back matter."""

from verifier.text.patterns import lazy
from verifier.text.prose.cuts import Cut
from verifier.text.prose.lines import Sheet

_REASON = "Project Gutenberg"
_START = lazy(r"(?i)\*{3} ?START OF TH(?:E|IS) PROJECT GUTENBERG[^*]{0,300}\*+|\*END\*? ?THE SMALL PRINT.*")
_END = lazy(
    r"(?im)\*{3} ?END OF TH(?:E|IS) PROJECT GUTENBERG|^\W{0,5}(?:End of (?:th(?:e|is) )?Project Gutenberg"
    r"|(?:START: FULL LICENSE|THE FULL PROJECT GUTENBERG\S{0,4} LICENSE)\W*$)"
)
_CREDITS = lazy(r"(?i)\s*(?:Produced by|E-?text prepared by|This e-?(?:book|text) was|Transcri)(?:.+\n){1,8}\n")
_OWN_NAME = lazy(
    r"(?i)Project\s+Gutenberg(?:™|-tm|\s+(?:e-?book|e-?text|licen[sc]e|literary|trademark))|gutenberg\.org"
)
_WIDEST_GAP = 2500  # the licence names the project at least this often
_FEWEST_MENTIONS = 3


def gutenberg_matter(sheet: Sheet) -> list[Cut]:
    text = sheet.text
    if "G" not in text or ("Gutenberg" not in text and ("U" not in text or "GUTENBERG" not in text)):
        return []
    cuts: list[Cut] = []
    for is_start, mark in sorted(
        [*((True, each) for each in _START.finditer(text)), *((False, each) for each in _END.finditer(text))],
        key=lambda found: found[1].start(),
    ):
        if is_start:  # a file may hold several books, and then this ends the back matter of the last
            body = (_CREDITS.match(text, mark.end()) or mark).end()
            start = cuts.pop().start if cuts and cuts[-1].end == len(text) else mark.start() * bool(cuts)
            cuts.append(Cut(start, body, _REASON))
        elif not cuts or cuts[-1].end < len(text):
            cuts.append(Cut(mark.start(), len(text), _REASON))
    return cuts or _unmarked(text)


def _unmarked(text: str) -> list[Cut]:
    """The paragraphs from the first to the last of a run of mentions."""
    runs: list[list[int]] = []
    for mention in _OWN_NAME.finditer(text):
        if not runs or mention.start() - runs[-1][-1] > _WIDEST_GAP:
            runs.append([])
        runs[-1].append(mention.start())
    gap = "\n\n" if "\n\n" in text else "\n"
    return [
        Cut(max(text.rfind(gap, 0, run[0]), 0), text.find(gap, run[-1]) % (len(text) + 1), _REASON)
        for run in runs
        if len(run) >= _FEWEST_MENTIONS
    ]
