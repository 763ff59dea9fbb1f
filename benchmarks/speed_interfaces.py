"""Time each command on a small input through the command line, the API and the container."""

import random
import shlex
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from benchmarks import inputs
from benchmarks.speed_cases import SpeedCases
from benchmarks.speed_rows import Row, build_row
from benchmarks.timing import PYTHON, VERIFIER, measure_command

_ROOT = Path(__file__).parents[1]
# Prints the definitions that `in_image` needs, so that the search for an engine is not timed.
_BUILD_IMAGE = """
set -euo pipefail
. tests/container/engine.sh
build_image . $IMAGE "" >&2
echo "${ENGINE@A} ${IMAGE@A} ${CACHE@A} ${CONTAINER+${CONTAINER@A}}"
declare -f
"""
_API_PREAMBLE = """
import json, sys, verifier
from pathlib import Path
source, output = map(Path, sys.argv[1:])
def read(name): return (source / name).read_text("utf-8")
def read_column(name, key): return [json.loads(line)[key] for line in read(name).splitlines()]
"""


class Invocation(NamedTuple):
    work: str
    arguments: str  # with {source} and {output} for the two directories
    api_code: str | None  # follows _API_PREAMBLE


INVOCATIONS = {
    "check": Invocation(
        "two known texts",
        "--known {source}/candidates/0 --questioned {source}/questioned/1.txt",
        "verifier.verify([read('candidates/0/1.txt'), read('candidates/0/2.txt')], read('questioned/1.txt'))",
    ),
    "rank": Invocation(
        "10 candidates",
        "--candidates {source}/candidates --questioned {source}/questioned/1.txt",
        "verifier.Verifier().rank(source / 'candidates', read('questioned/1.txt'))",
    ),
    "compare": Invocation("20 texts", "-i {source}/candidates", "verifier.compare(source / 'candidates')"),
    "segment": Invocation(
        "20,000 characters", "{source}/long/1.txt", "verifier.Verifier().segment(read('long/1.txt'))"
    ),
    "text": Invocation("20,000 characters", "{source}/long/1.txt", None),
    "run": Invocation("100 pairs", "-i {source}/pairs -o {output}", "verifier.Verifier().score(source / 'pairs')"),
    "evaluate": Invocation(
        "10,000 answers",
        "-t {source}/truth.jsonl -a {source}/answers.jsonl",
        "from verifier.evaluate import overall\n"
        "overall(read_column('truth.jsonl', 'same'), read_column('answers.jsonl', 'value'))",
    ),
    "train": Invocation(
        "20 texts", "-i {source}/candidates -o {output}", "verifier.train(source / 'candidates').save(output)"
    ),
    "crossval": Invocation("20 texts", "-i {source}/candidates", "verifier.crossval(source / 'candidates')"),
    "models": Invocation("the bundled ones", "", None),
}


@dataclass
class InterfaceCases:
    cases: SpeedCases

    def measure_interfaces(self, command: str) -> Row:
        work, template, api_code = INVOCATIONS[command]
        source, create_directory = self._source_directory, self.cases.create_directory

        def format_arguments(source: object, output: object) -> list[str]:
            return [command, *(argument.format(source=source, output=output) for argument in template.split())]

        entrypoint = shlex.join(["/entrypoint.sh", *format_arguments("/tira-data/input", "/tira-data/output")])
        in_image = shlex.join(map(str, ["in_image", 0, source, create_directory(), source, entrypoint]))
        commands = [
            (*VERIFIER, *format_arguments(source, create_directory())),
            (*PYTHON, "-c", _API_PREAMBLE + api_code, source, create_directory()) if api_code else None,
            ("bash", "-c", f"{self._image_definitions}\n{in_image}"),
        ]
        measurements = (measure_command(arguments) if arguments else None for arguments in commands)
        return build_row(f"{command}, {work}: command line / API / container", *measurements)

    @cached_property
    def _image_definitions(self) -> str:
        return subprocess.run(
            ["bash", "-c", _BUILD_IMAGE], cwd=_ROOT, capture_output=True, encoding="utf-8", check=True
        ).stdout

    @cached_property
    def _source_directory(self) -> Path:
        directory, rng = self.cases.create_directory(), random.Random(0)
        inputs.write_lineup(directory, self.cases.read_blogs(), 10)
        inputs.write_pairs(directory / "pairs", self.cases.sample_english(), 100)
        inputs.write_texts(directory / "long", self.cases.sample_english(20_000), 1)
        ids = [f"p{index}" for index in range(10_000)]
        inputs.write_records(directory / "truth.jsonl", ({"id": id, "same": rng.random() < 0.5} for id in ids))
        inputs.write_records(directory / "answers.jsonl", ({"id": id, "value": rng.random()} for id in ids))
        return directory
