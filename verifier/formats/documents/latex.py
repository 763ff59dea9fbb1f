"""LaTeX, through pylatexenc. Macros are not expanded, and no other file is opened."""

import logging
import re
from collections.abc import Iterable, Iterator
from typing import Any

from pylatexenc import latex2text, latexwalker, macrospec

from verifier import limits
from verifier.formats.documents import body as reasons
from verifier.formats.documents.body import LINE, Body
from verifier.formats.documents.source import Source, TooDeepError

_ENVIRONMENTS = {
    reasons.QUOTATION: "quote quotation displayquote quoting epigraphs",
    reasons.TABLE: "table tabular tabularx tabulary longtable",
    reasons.CODE: "verbatim Verbatim lstlisting minted Shaded algorithm algorithmic alltt",
    reasons.FORMULA: "equation align alignat eqnarray gather multline flalign displaymath math",
    reasons.CAPTION: "figure wrapfigure tikzpicture picture",
    reasons.REFERENCES: "thebibliography CSLReferences",
    reasons.FRONT_MATTER: "titlepage keywords",
    reasons.COMMENT: "comment",
}
_REASONS = {name: reason for reason, names in _ENVIRONMENTS.items() for name in names.split()}
_HEADINGS = ("part", "chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph")
_SETTING = "setting"
# The arguments of each macro, in pylatexenc's notation, and why they are left out. If they count, the last is the text.
_MACROS: dict[str, tuple[str, str | None]] = {
    name: (arguments, reason)
    for names, arguments, reason in (
        (" ".join(_HEADINGS), "*[{", None),
        ("href textcolor colorbox hypertarget hyperlink foreignlanguage", "[{{", None),
        ("hyperref enquote", "*[{", None),
        ("emph textbf textit textsc textsf texttt textrm textsl textup underline mbox text", "{", None),
        ("cite citep citet citealp citeauthor citeyear parencite textcite autocite footcite", "*[[{", reasons.CITATION),
        ("footnote footnotetext endnote thanks marginpar", "[{", reasons.NOTE),
        ("caption", "*[{", reasons.CAPTION),
        ("blockquote", "[[{", reasons.QUOTATION),
        ("epigraph", "{{", reasons.QUOTATION),
        ("title author date affiliation address email institute keywords", "[{", reasons.FRONT_MATTER),
        ("todo", "[{", reasons.COMMENT),
        ("label ref eqref pageref autoref cref Cref url index nocite vspace hspace color", "*{", _SETTING),
        ("input include subfile bibliography bibliographystyle pagestyle thispagestyle", "{", _SETTING),
        ("pagenumbering selectlanguage hypersetup linespread", "{", _SETTING),
        ("includegraphics usepackage documentclass", "*[{", _SETTING),
        ("setlength addtolength setcounter addtocounter fontsize markboth rule", "[{{", _SETTING),
        ("addcontentsline", "{{{", _SETTING),
        ("newcommand renewcommand providecommand", "*{[[{", _SETTING),
        ("newenvironment renewenvironment", "*{[[{{", _SETTING),
        ("maketitle tableofcontents today protect", "", _SETTING),
        ("printbibliography item", "[", _SETTING),
    )
    for name in names.split()
}
_BEGIN = re.compile(r"(?m)^[^%\n]*?\\begin\s?\{document\}")
_RAW = ("Verbatim", "lstlisting", "minted", "comment")  # pylatexenc itself knows only `verbatim` to hold no LaTeX
_RAW_BLOCK = re.compile(rf"(?s)\\begin\{{({'|'.join(_RAW)})\}}(.*?)(?:\\end\{{\1\}}|\Z)")
_DEFINITION = re.compile(r"\\[gex]?def\s?(\\[a-zA-Z@]{1,50})[#\d]{0,18}")
_SYMBOLS = {"textless": "<", "textgreater": ">", "textbar": "|", "LaTeX": "LaTeX", "TeX": "TeX"}  # that it lacks
_BLANK_LINE = re.compile(r"\n[ \t]*\n")


def read(source: Source) -> Iterator[Body]:
    logging.getLogger("pylatexenc").setLevel(logging.CRITICAL)  # it logs each flaw that it passes over
    text = source.text(limits.SOURCE_BYTES).replace("\r\n", "\n").replace("\r", "\n")
    start = _BEGIN.search(text)
    text = text[start.end() if start else 0 :]
    text = _DEFINITION.sub(r"\\newcommand{\1}", _RAW_BLOCK.sub(r"\\begin{verbatim}\2\\end{verbatim}", text))
    context = latexwalker.get_default_latex_context_db()
    macros = [macrospec.MacroSpec(name, arguments) for name, (arguments, _) in _MACROS.items()]
    environments = [macrospec.EnvironmentSpec(name, "[{") for name in ("minipage", "multicols", "otherlanguage")]
    context.add_context_category("prose", macros, environments, prepend=True)
    text = re.split(r"(?m)^[ \t]*\\end\{document\}", text, maxsplit=1)[0]
    reader = _Reader()
    reader.add(latexwalker.LatexWalker(text, context).get_latex_nodes()[0], 0)
    if reader.included:
        source.warn(f"{source.path} includes other files, such as {reader.included[0]}, which were not read with it")
    yield reader.body


class _Reader:
    def __init__(self) -> None:
        self.body, self.included = Body(), list[str]()
        self._symbols = latex2text.LatexNodes2Text()
        self._is_skipping = False  # between \iffalse and \fi

    def add(self, nodes: Iterable[Any], depth: int) -> None:
        if depth > limits.SOURCE_NESTING:
            raise TooDeepError
        for node in filter(None, nodes):
            name = node.macroname if isinstance(node, latexwalker.LatexMacroNode) else None
            if self._is_skipping or name == "iffalse":
                self.body.add(node.latex_verbatim(), reasons.COMMENT)
                self._is_skipping = name not in ("fi", "else")
            elif name is not None:
                self._macro(node, name, depth)
            elif isinstance(node, latexwalker.LatexCharsNode):
                for at, piece in enumerate(_BLANK_LINE.split(node.chars)):
                    if at:
                        self.body.end_paragraph()
                    self.body.add_flowing(piece.replace("`", "‘"))
            elif isinstance(node, latexwalker.LatexGroupNode):
                self.add(node.nodelist, depth + 1)
            elif isinstance(node, latexwalker.LatexEnvironmentNode):
                self._environment(node, depth)
            elif isinstance(node, latexwalker.LatexMathNode):
                self.body.add(node.latex_verbatim(), reasons.FORMULA)
            elif isinstance(node, latexwalker.LatexCommentNode):
                self.body.add(node.comment, reasons.COMMENT)
                if node.comment_post_space.count("\n") > 1:
                    self.body.end_paragraph()
            else:
                self.body.add(self._symbols.node_to_text(node).replace("\xa0", " "))

    def _environment(self, node: Any, depth: int) -> None:
        if reason := _REASONS.get(node.environmentname.rstrip("*")):
            # A displayed formula is part of its sentence.
            (self.body.add if reason == reasons.FORMULA else self.body.add_paragraph)(node.latex_verbatim(), reason)
        else:
            self.body.end_paragraph()
            self.add(node.nodelist, depth + 1)
            self.body.end_paragraph()

    def _macro(self, node: Any, name: str, depth: int) -> None:
        if name in ("item", "par", *_HEADINGS):
            self.body.end_paragraph()
        if name in ("input", "include", "subfile"):
            self.included.append(node.latex_verbatim())
        if name in ("\\", "newline"):
            self.body.separate(LINE)
        elif name == "verb":
            self.body.add(node.latex_verbatim(), reasons.CODE)
        elif name not in _MACROS:  # an accent or a symbol; the braces after an unknown macro are read as text
            self.body.add_flowing(self._symbol(node))
        elif (reason := _MACROS[name][1]) is None:
            quotes = "“”" if name == "enquote" else ""
            self.body.add(quotes[:1])
            self.add(node.nodeargd.argnlist[-1:] if node.nodeargd else [], depth + 1)
            self.body.add(quotes[1:])
        elif reason != _SETTING:
            self.body.add(node.latex_verbatim(), reason)
        if name in _HEADINGS:
            self.body.end_paragraph()

    def _symbol(self, node: Any) -> str:
        try:
            return _SYMBOLS.get(node.macroname) or str(self._symbols.node_to_text(node))
        except LookupError, TypeError, AttributeError, ValueError:  # some of its rules assume their arguments
            return ""
