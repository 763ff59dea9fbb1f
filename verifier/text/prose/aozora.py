"""Aozora Bunko's markup: ruby, editorial notes, the legend and the colophon."""

from verifier.text.patterns import lazy
from verifier.text.prose.cuts import Cut
from verifier.text.prose.lines import Sheet

_NOTE_REASON, _RUBY_REASON = "editorial note", "ruby"
_NOTE = lazy(r"※?［＃(?:[^［］\n]|［[^［］\n]{0,200}+］){0,500}+］")
# Ruby is kana after kanji or Latin letters. Chinese and Japanese also enclose titles in 《》, and those stay.
_RUBY = lazy(
    r"《(?<=[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff々〆〇ヶ］〕A-Za-zＡ-ｚ０-９]《)"
    r"[ぁ-ヿ／＼″ \u3000]{1,60}+》"
)
_DELIMITED_RUBY = lazy(r"(｜)[^｜《\n]{1,100}+(《[^《》\n]{1,100}+》)")
_LEGEND = lazy(r"(?m)^-{10,}+\n+【テキスト中に現れる記号について】\n(?:(?!-{10}).*+\n){1,60}+-{10,}")
_COLOPHON = lazy(r"\n底本：")
_MAX_COLOPHON_LENGTH = 3000
_MAX_TITLE_LENGTH = 200


def find_aozora_markup(sheet: Sheet) -> list[Cut]:
    """Return cuts that leave the base text of each ruby."""
    text, cuts = sheet.text, []
    if text.isascii():
        return []
    if "＃" in text:
        cuts += [Cut(*match.span(), _NOTE_REASON) for match in _NOTE.finditer(text)]
    if "《" in text:
        cuts += [Cut(*match.span(), _RUBY_REASON) for match in _RUBY.finditer(text)]
        for match in _DELIMITED_RUBY.finditer(text):
            cuts += [Cut(*match.span(group), _RUBY_REASON) for group in (1, 2)]
    if "【" in text and (legend := _LEGEND.search(text)):
        start = legend.start() if legend.start() > _MAX_TITLE_LENGTH else 0
        cuts.append(Cut(start, legend.end(), _NOTE_REASON))
    if "底" in text and (colophon := _COLOPHON.search(text, max(len(text) - _MAX_COLOPHON_LENGTH, 0))):
        cuts.append(Cut(colophon.start(), len(text), _NOTE_REASON))
    return cuts
