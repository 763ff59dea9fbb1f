"""Texts, corpora and commands for the tests."""

import contextlib
import io
import json
import os
import random
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import strategies as st

from verifier.cli.main import main
from verifier.data.screening import screen
from verifier.methods.logistic import probability
from verifier.text.text import Text

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"
KNOWN = [file.read_text("utf-8") for file in sorted((EXAMPLES / "known").iterdir())]
DISPUTED, STRANGER = ((EXAMPLES / name).read_text("utf-8") for name in ("disputed.txt", "stranger.txt"))
VOICES = {
    voice.name: [f.read_text("utf-8") for f in sorted(voice.iterdir())]
    for voice in sorted((EXAMPLES / "authors").iterdir())
}
OTHERS = [text for texts in VOICES.values() for text in texts]
METHODS = ("cohort", "cng", "svm")
EARLIER_ANSWERS = '{"id": "earlier", "value": 0.5}\n'
COMMAND = [sys.executable, "-m", "verifier"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, pipes, modes or a shell")

# A model wrote these, like the examples.
GREEK = (
    "Το πρωί κατέβηκα στο λιμάνι για να δω τα καΐκια που γύριζαν από το ψάρεμα. Η θάλασσα ήταν ήσυχη και ο ήλιος "
    "δεν είχε ανέβει ακόμη. Ποιος θα το περίμενε; Οι ψαράδες μιλούσαν για τον καιρό και για τις τιμές της αγοράς, "
    "αλλά κανείς δεν βιαζόταν να φύγει. Κάθισα σε ένα παγκάκι με τον καφέ μου και τους άκουγα για πολλή ώρα."
)
POLISH = (
    "Rano poszedłem na targ, bo w domu nie było już chleba ani mleka. Na ulicy spotkałem sąsiada, który jak zawsze "
    "narzekał na pogodę i na to, że autobus się spóźnia. Nie miałem czasu, ale słuchałem go przez kwadrans, bo jest "
    "stary i nie ma z kim rozmawiać. Kiedy w końcu dotarłem do piekarni, była już zamknięta, więc wróciłem z niczym."
)
FRENCH = (
    "Le matin, je suis allé au marché parce qu'il n'y avait plus de pain à la maison. Dans la rue, j'ai rencontré "
    "un voisin qui se plaignait, comme toujours, du temps et des retards de l'autobus. Je n'étais pas pressé et je "
    "l'ai écouté. Quand je suis enfin arrivé à la boulangerie, elle était déjà fermée pour la journée."
)
HEBREW = (
    "בבוקר הלכתי לשוק כי לא היה לחם בבית. ברחוב פגשתי את השכן, והוא התלונן כמו תמיד על מזג האוויר ועל האוטובוס "
    "שמאחר. לא היה לי זמן, אבל הקשבתי לו רבע שעה, כי הוא זקן ואין לו עם מי לדבר. כאשר הגעתי סוף סוף אל המאפייה "
    "היא כבר הייתה סגורה, ולכן חזרתי הביתה בלי כלום."
)
CHINESE = (
    "早上我去了市场，因为家里已经没有面包和牛奶了。在街上我遇到了邻居，"
    "他像往常一样抱怨天气和迟到的公共汽车。我没有时间，但还是听他说了一刻钟。"
)


def remix(source, seed, words=120):
    """A new text in the vocabulary of `source`."""
    chance = random.Random(seed)
    if " " not in source:
        return "".join(chance.choices(source, k=words))
    return " ".join(chance.choices(source.split(), k=words))


prose = st.builds(remix, st.sampled_from([*KNOWN, *OTHERS[::4]]), st.integers(0, 999), st.integers(40, 300))
foreign_prose = st.builds(remix, st.sampled_from([GREEK, POLISH, CHINESE, HEBREW]), st.integers(0, 999))
any_text = st.one_of(
    st.text(),
    st.lists(st.text(st.characters(), min_size=1, max_size=4), min_size=40, max_size=90).map(" ".join),
    st.builds(lambda unit, count: unit * count, st.text(min_size=1, max_size=6), st.integers(30, 200)),
    prose,
    foreign_prose,
)


def case_of(known, questioned):
    return screen(map(Text, known), Text(questioned))


def wrapped(text, width):
    return "\n\n".join(textwrap.fill(paragraph, width, break_long_words=False) for paragraph in text.split("\n\n"))


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def cli(*arguments):
    """Run a command in this process."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as exit:
            status = exit.code
    return Run(status, out.getvalue(), err.getvalue())


def process(*arguments, **options):
    done = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, encoding="utf-8", cwd=ROOT, **options)
    return Run(done.returncode, done.stdout, done.stderr)


def write(path, contents):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return path


def symlink(path, target):
    try:
        path.symlink_to(target)
    except OSError:
        if os.name == "posix":
            raise
        pytest.skip("Windows allows symbolic links only in developer mode")


def write_corpus(folder, problems, contents=None):
    """`problems` maps each id to its known texts and its questioned text."""
    for id, (known, questioned) in problems.items():
        for number, text in enumerate(known, 1):
            write(folder / id / f"known{number:02}.txt", text)
        write(folder / id / "unknown.txt", questioned)
    if contents:
        write(folder / "contents.json", json.dumps(contents))
    return folder


def pair_lines(count):
    return [
        json.dumps({"id": f"p{n}", "pair": [remix(OTHERS[n % 20], n), remix(OTHERS[n % 7], -n - 1)]})
        for n in range(count)
    ]


def answers_in(folder):
    if (folder / "answers.txt").exists():
        return {
            id: float(score) for id, score in map(str.split, (folder / "answers.txt").read_text("utf-8").splitlines())
        }
    return {
        line["id"]: line["value"]
        for line in map(json.loads, (folder / "answers.jsonl").read_text("utf-8").splitlines())
    }


def write_docx(path, text):
    import docx

    document = docx.Document()
    for paragraph in text.split("\n\n"):
        document.add_paragraph(paragraph.replace("\n", " "))
    document.save(path)
    return path


def write_pdf(path, text, header="The Collected Letters"):
    """Wrapped, in pages, with a running header and page numbers."""
    import pypdf
    from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

    def dictionary(**entries):
        return DictionaryObject(
            {NameObject(f"/{k}"): NameObject(v) if isinstance(v, str) else v for k, v in entries.items()}
        )

    writer, lines = pypdf.PdfWriter(), [line for line in wrapped(text, 70).splitlines() if line]
    font = dictionary(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica", Encoding="/WinAnsiEncoding")
    for number, start in enumerate(range(0, len(lines), 12), 1):
        page, stream = writer.add_blank_page(595, 842), DecodedStreamObject()
        shown = (line.encode("cp1252", "replace").hex() for line in [header, *lines[start : start + 12], str(number)])
        stream.set_data(
            ("BT /F1 11 Tf 14 TL 60 780 Td " + " ".join(f"<{line}> Tj T*" for line in shown) + " ET").encode()
        )
        page[NameObject("/Resources")] = dictionary(Font=dictionary(F1=font))
        page.replace_contents(stream)
    writer.write(path)
    return path


def scores_of(method, problems):
    return [probability(each.log_odds) for each in method.judge(problems)]
