"""The benchmarks that have a speed or memory target, or a peer. Each method writes its input and returns one row."""

import pickle
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

from benchmarks import inputs, peers
from benchmarks.documents import write_documents
from benchmarks.speed_rows import Row, add_memory_target, build_ratio_row, build_row, build_slowest_row
from benchmarks.timing import PYTHON, VERIFIER, Command, Measurement, measure_command, measure_interleaved
from verifier.engine.catalog import FOLDER

_PEER = (*PYTHON, "-m", "benchmarks.peers")
_ENGLISH_KINDS = ("english-blogs", "english-letters", "english-reviews", "english-sermons")
_PAN_STRIDE = 3  # the plain CNG takes minutes on the whole test set
_PAGE_LENGTH = 3000  # characters
_STYLE_CHANGE_SETS = ("pan24-hard", "pan25-hard")


@dataclass
class SpeedCases:
    data_directory: Path
    work_directory: Path
    scale: float = 1  # multiplies the input sizes

    def scale_count(self, count: int) -> int:
        return max(3, round(count * self.scale))

    def create_directory(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.work_directory))

    def sample_english(self, length: int = inputs.EXCERPT_LENGTH) -> Iterator[str]:
        return inputs.sample_excerpts(self._english_texts, length)

    def read_blogs(self) -> Iterator[inputs.Record]:
        return inputs.read_records(self.data_directory / "kinds" / "english-blogs.jsonl")

    def measure_pairs(self, kinds: Sequence[str], target: float, background_size: int = 0) -> Row:
        pair_count, measurements = self.scale_count(1500), dict[str, Sequence[Measurement]]()
        for kind in kinds:
            directory = self.create_directory()
            texts = inputs.sample_excerpts(inputs.read_kind(self.data_directory, kind))
            pairs = inputs.write_pairs(directory / "pairs", texts, pair_count)
            model_file = _save_model(directory / "tfidf", peers.fit_tfidf(islice(texts, self.scale_count(100))))
            command = self._build_run_command(pairs)
            if background_size:
                others = inputs.sample_excerpts(inputs.read_kind(self.data_directory, "english-sermons"))
                inputs.write_texts(directory / "background", others, background_size)
                command = (*command, "--background", directory / "background")
            measurements[kind] = measure_interleaved(command, (*_PEER, "tfidf", model_file, pairs))
        background = f", a background of {background_size} texts" if background_size else ""
        return build_slowest_row(f"run, {pair_count:,} pairs{background}", measurements, target)

    def measure_cng(self) -> Row:
        return self._measure_method("cng", FOLDER / "cng", 50)

    def measure_svm(self) -> Row:
        directory, corpora = self.create_directory(), self.data_directory / "pan14" / "train"
        for corpus in corpora.iterdir():
            problems = list(islice(peers.read_problems(corpus), 20))
            truth = (corpus / "truth.txt").read_text("utf-8-sig")
            labels = [f"{id} Y" in truth for id, _, _ in problems]
            _save_model(directory / f"{corpus.name}.svm", peers.fit_svm(problems, labels))
        return self._measure_method("svm", directory, None)

    def measure_rank(self) -> Row:
        author_count = self.scale_count(100)
        candidates, questioned = inputs.write_lineup(self.create_directory(), self.read_blogs(), author_count)
        ours, peer = measure_interleaved(
            (*VERIFIER, "rank", "--candidates", candidates, "--questioned", questioned),
            (*_PEER, "attribution", candidates, questioned),
        )
        return build_ratio_row(f"rank, {author_count} candidates and as many questioned texts", ours, peer, 6)

    def measure_compare(self) -> Row:
        text_count, pair_count = self.scale_count(1000), self.scale_count(5000)
        # Consecutive slices, since overlapping excerpts would be copies of each other.
        source, length = "\n\n".join(record["text"] for record in self.read_blogs()), inputs.EXCERPT_LENGTH
        texts = (source[start : start + length] for start in range(0, len(source), length))
        collection = inputs.write_texts(self.create_directory() / "texts", texts, text_count)[0].parent
        pairs = inputs.write_pairs(self.create_directory(), inputs.sample_excerpts([source]), pair_count)
        ours, peer = measure_interleaved(self._build_compare_command(collection), self._build_run_command(pairs))
        work = f"compare, {text_count:,} texts, against run on {pair_count:,} pairs"
        return add_memory_target(build_ratio_row(work, ours, peer, 1), ours)

    def measure_novels(self) -> Row:
        novel_count = min(100, self.scale_count(100))
        files = (self.data_directory / "books" / f"{language}-novels.jsonl.xz" for language in ("spanish", "french"))
        texts = (record["text"] for record in chain.from_iterable(map(inputs.read_records, files)))
        collection = inputs.write_texts(self.create_directory() / "novels", texts, novel_count)[0].parent
        ours, peer = measure_interleaved(self._build_compare_command(collection), (*_PEER, "delta", collection))
        return build_ratio_row(f"compare, {novel_count} novels", ours, peer, 1)

    def measure_style_change(self) -> Row:
        document_count, measurements = min(3900, self.scale_count(3900)), dict[str, Sequence[Measurement]]()
        for name in _STYLE_CHANGE_SETS:
            directory = self.create_directory()
            records = inputs.read_records(self.data_directory / "style-change" / f"{name}-train.jsonl.xz")
            training = list(islice(records, min(300, self.scale_count(300))))
            model = peers.fit_style_change(
                [record["text"].split("\n") for record in training],
                [change for record in training for change in record["changes"]],
            )
            problems = directory / "problems"
            inputs.write_texts(problems / "hard", (record["text"] for record in records), document_count, "problem-")
            measurements[name] = measure_interleaved(
                self._build_run_command(problems),
                (*_PEER, "style-change", _save_model(directory / "model", model), problems, directory / "solutions"),
            )
        return build_slowest_row(f"run, {document_count:,} style-change documents", measurements, 3)

    def measure_two_cores(self) -> Row:
        pair_count, command, one_core = self._large_run
        work = f"run, {pair_count:,} pairs, on two cores against one"
        return build_ratio_row(work, measure_command(command, core_count=2), one_core, 1.8)

    def measure_memory_by_problems(self) -> Row:
        pair_count, _, large = self._large_run
        small_count = max(1, pair_count // 10)
        pairs = inputs.write_pairs(self.create_directory(), self.sample_english(), small_count)
        small = measure_command(self._build_run_command(pairs))
        return build_ratio_row(f"run, {pair_count:,} pairs against {small_count:,}", large, small, 1.2, "the memory")

    def measure_memory_by_length(self) -> Row:
        length = self.scale_count(200) * 1000
        large, small = measure_interleaved(self._build_check_command(10 * length), self._build_check_command(length))
        work = f"check, two texts of {10 * length:,} characters against {length:,}"
        return build_ratio_row(work, large, small, 10, "the memory")

    def measure_startup(self, target: float, has_report: bool = False) -> Row:
        report = ("--report", self.create_directory() / "report.html") if has_report else ()
        ours, peer = measure_interleaved(
            (*self._build_check_command(_PAGE_LENGTH), *report),
            (*PYTHON, "-c", "import numpy, regex"),
            round_count=self.scale_count(5),
        )
        return build_ratio_row(f"check{' --report' * has_report}, two pages", ours, peer, target, "as long")

    def measure_group_chat(self) -> Row:
        message_count, directory = min(200_000, self.scale_count(200_000)), self.create_directory()
        records = inputs.read_records(self.data_directory / "crowds" / "english-tweets.jsonl.xz")
        chat = inputs.write_group_chat(directory / "chat.txt", islice(records, message_count), 50)
        (questioned,) = inputs.write_texts(directory / "questioned", self.sample_english(_PAGE_LENGTH), 1)
        ours = measure_command((*VERIFIER, "rank", "--candidates", chat, "--questioned", questioned))
        return add_memory_target(build_row(f"rank, a group chat of {message_count:,} messages", ours), ours)

    def measure_readers(self) -> Row:
        paragraph_count = self.scale_count(200)
        paragraphs = inputs.sample_excerpts(inputs.read_kind(self.data_directory, "english-sermons"), 550)
        files = write_documents(self.create_directory() / "documents", list(islice(paragraphs, paragraph_count)))
        ours, suffix = max((measure_command((*VERIFIER, "text", file)), file.suffix) for file in files)
        return build_row(f"text, {paragraph_count} paragraphs, the slowest of {len(files)} formats: {suffix}", ours)

    @cached_property
    def _english_texts(self) -> list[str]:
        return [text for kind in _ENGLISH_KINDS for text in inputs.read_kind(self.data_directory, kind)]

    @cached_property
    def _large_run(self) -> tuple[int, Command, Measurement]:
        """The pair count, the command and its measurement on one core, which two rows share."""
        pair_count = self.scale_count(10_000)
        command = self._build_run_command(
            inputs.write_pairs(self.create_directory(), self.sample_english(), pair_count)
        )
        return pair_count, command, measure_command(command)

    def _measure_method(self, method: str, peer_models: Path, target: float | None) -> Row:
        corpora, stride = self.data_directory / "pan14" / "test", max(1, round(_PAN_STRIDE / self.scale))
        sample = inputs.write_corpus_sample(self.create_directory(), corpora, stride)
        ours, peer = measure_interleaved(
            (*self._build_run_command(sample), "--method", method), (*_PEER, method, peer_models, sample)
        )
        work = f"run --method {method}, {len(list(sample.glob('*/*/')))} problems of PAN 2014 test"
        return build_ratio_row(work, ours, peer, target)

    def _build_run_command(self, source: Path) -> Command:
        return (*VERIFIER, "run", "-i", source, "-o", self.create_directory())

    def _build_compare_command(self, collection: Path) -> Command:
        return (*VERIFIER, "compare", "-i", collection, "-o", self.create_directory())

    def _build_check_command(self, length: int) -> Command:
        texts = ("\n\n".join(inputs.read_kind(self.data_directory, kind))[:length] for kind in _ENGLISH_KINDS)
        known, questioned = inputs.write_texts(self.create_directory() / "texts", texts, 2)
        return (*VERIFIER, "check", "--known", known, "--questioned", questioned)


def _save_model(file: Path, model: object) -> Path:
    file.write_bytes(pickle.dumps(model))
    return file
