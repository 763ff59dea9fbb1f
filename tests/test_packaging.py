import shutil
import subprocess
import sys
import zipfile

from tests.support import EXAMPLES, METHODS, ROOT, answers_in, cli


def test_the_wheel_holds_one_package_and_runs_outside_the_checkout(tmp_path):
    source = tmp_path / "source"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__"))
    subprocess.run([sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", tmp_path, source], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    assert [path.name for path in (tmp_path / "site").iterdir() if path.suffix != ".dist-info"] == ["verifier"]
    assert (tmp_path / "site" / "verifier" / "py.typed").exists()

    def installed(*arguments):
        return subprocess.run([sys.executable, "-m", "verifier", *arguments], cwd=tmp_path / "site", check=True)

    installed("run", "-i", EXAMPLES / "corpus", "-o", tmp_path / "theirs")
    installed("check", "--known", EXAMPLES / "known", "--questioned", EXAMPLES / "disputed.txt", "--report", "r.html")
    cli("run", "-i", EXAMPLES / "corpus", "-o", tmp_path / "ours")
    assert answers_in(tmp_path / "theirs") == answers_in(tmp_path / "ours")


def test_the_bundled_models():
    genres = "dutch-essays dutch-reviews english-essays english-novels greek-articles spanish-articles"
    languages = ["dutch", "english", "greek", "spanish"]
    names = ["general", *(f"pan14-{genre}" for genre in genres.split()), *(f"pan15-{each}" for each in languages)]
    expected = {f"{method}/{name}" for method in METHODS for name in names}
    others = "arabic bengali chinese czech danish french german hungarian icelandic italian japanese korean norwegian"
    others += " persian portuguese romanian russian slovene swedish ukrainian urdu"
    expected |= {f"cohort/general-{each}" for each in [*languages, *others.split()]}
    expected |= {f"style-change/pan{year}{level}" for year in (24, 25) for level in ("", "-easy", "-medium", "-hard")}
    expected |= {"style-change/general"}
    assert (
        {line.split()[0] for line in cli("models").out.splitlines()[1:]}
        == expected
        == set(cli("models", "--json").json)
    )
    assert sum(file.stat().st_size for file in (ROOT / "models").glob("*/*")) < 50_000_000
