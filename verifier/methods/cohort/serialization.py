"""This method's part of a model file. The names of the arrays are the file format."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from verifier.errors import OutputError
from verifier.methods.checks import checked_array, require
from verifier.methods.cohort.calibration import KNOTS, SITUATIONS, Calibration
from verifier.methods.cohort.cohort import MAX_ROW_COUNT, Sample, TrainedCohort
from verifier.methods.cohort.features import KEY_EDGES, VIEWS
from verifier.methods.cohort.fingerprints import Fingerprints
from verifier.methods.cohort.metric import CENTRE_TOKEN_COUNTS, Metric
from verifier.methods.cohort.mlp import Mlp
from verifier.methods.cohort.model import ADAPTATION_SIZE, ModelParameters
from verifier.methods.cohort.network import BRANCH_INPUT_COUNTS, COHORT_INPUT_COUNT, Network
from verifier.methods.cohort.slots import SLOT_EDGES
from verifier.methods.cohort.task_calibration import TaskCalibration
from verifier.methods.cohort.weights import LEARNED_CHANNEL_COUNT, WEIGHT_INPUT_COUNTS, FeatureWeights

_METRIC_ARRAYS = ("keys", "centres", "scales", "directions", "machine_direction")
_COHORT_ARRAYS = ("roots", "authors", "tokens")
_MAX_MAGNITUDE = 1000  # of a network's parameters, which keeps its outputs finite
# Each perceptron's name, and its numbers of inputs and outputs.
_MLP_SIZES = {
    **{f"weights.{view}": (WEIGHT_INPUT_COUNTS[view], LEARNED_CHANNEL_COUNT) for view in range(len(VIEWS))},
    **{f"branch.{index}": (count, 1) for index, count in enumerate(BRANCH_INPUT_COUNTS)},
    "cohort": (COHORT_INPUT_COUNT, 3),
}

type State = Mapping[str, Any]


def serialize_model(parameters: ModelParameters) -> dict[str, Any]:
    """Each perceptron is one flat array, since a zip archive's members are slow to open."""
    state: dict[str, Any] = {
        "calibration": parameters.calibration.curves.tolist(),
        **parameters.tasks._asdict(),
        "hidden_sizes": {},
        "metrics": [],
        "cohorts": [],
    }
    mlps = *parameters.weights.networks, *parameters.network.branches, parameters.network.cohort
    for name, mlp in zip(_MLP_SIZES, mlps, strict=True):
        state["hidden_sizes"][name] = [len(bias) for bias in mlp.biases[:-1]]
        arrays = mlp.mean, mlp.std, mlp.skip, *mlp.matrices, *mlp.biases
        state[name] = np.concatenate([array.ravel() for array in arrays], dtype=np.float32)
    for language, metric in parameters.metrics.items():
        state["metrics"].append({"language": language, "families": metric.family_count})
        state |= {f"metric.{language}.{name}": getattr(metric, name) for name in _METRIC_ARRAYS}
    for index, cohort in enumerate(parameters.cohorts):
        if not isinstance(cohort, TrainedCohort):
            raise OutputError(
                "a model with a background cannot be saved; save the model, and give the background again"
            )
        authors, token_counts, fingerprints, language = cohort.sample
        state["cohorts"].append({"name": cohort.name, "language": language})
        state |= {
            f"{index}.{name}": array
            for name, array in zip(_COHORT_ARRAYS, (cohort.roots, authors, token_counts), strict=True)
        }
        state |= {f"{index}.fingerprints.{name}": array for name, array in fingerprints._asdict().items()}
        if cohort.adaptation is not None:
            state[f"{index}.adaptation"] = cohort.adaptation
    return state


def deserialize_model(state: State) -> ModelParameters:
    calibration = Calibration(checked_array(state["calibration"], len(SITUATIONS), len(KNOTS)))
    require(np.diff(calibration.curves).min() > 0, "calibration: expected curves that rise")
    *mlps, cohort_mlp = (_load_mlp(state, name) for name in _MLP_SIZES)
    return ModelParameters(
        FeatureWeights(tuple(mlps[: len(VIEWS)])),
        Network(tuple(mlps[len(VIEWS) :]), cohort_mlp),
        calibration,
        {str(entry["language"]): _load_metric(state, entry) for entry in state["metrics"]},
        load_cohorts(state, with_adaptations=True),
        TaskCalibration.from_state(state),
    )


def load_cohorts(state: State, with_adaptations: bool) -> tuple[TrainedCohort, ...]:
    """Every format keeps its cohorts in the same way, but for their adaptations."""
    cohorts = []
    for index, entry in enumerate(state["cohorts"]):
        roots, authors, token_counts = (np.asarray(state[f"{index}.{name}"]) for name in _COHORT_ARRAYS)
        row_count, slot_count = roots.shape
        require(
            roots.dtype == np.uint8 and 0 < row_count <= MAX_ROW_COUNT and slot_count in SLOT_EDGES[-2:],
            f"cohort {index}: expected up to {MAX_ROW_COUNT} rows of {SLOT_EDGES[-2]} or {SLOT_EDGES[-1]} bytes, "
            f"got {row_count} of {slot_count} {roots.dtype}",
        )
        require(checked_array(token_counts, row_count).min() > 0, f"cohort {index}: a row has no tokens")
        require(
            (np.diff(checked_array(authors, row_count)) >= 0).all(), f"cohort {index}: the authors are not ascending"
        )
        prints = Fingerprints(*(np.asarray(state[f"{index}.fingerprints.{name}"]) for name in Fingerprints._fields))
        require(
            all(array.ndim == 1 and array.dtype.kind in "iu" for array in prints)
            and (len(prints.hashes), len(prints.authors)) == (len(prints.texts), len(prints.sizes))
            and (prints.hashes[1:] >= prints.hashes[:-1]).all()
            and ((prints.texts >= 0) & (prints.texts < len(prints.sizes))).all(),
            f"cohort {index}: the arrays of its fingerprints do not match",
        )
        saved = state.get(f"{index}.adaptation") if with_adaptations else None
        adaptation = None if saved is None else checked_array(saved, ADAPTATION_SIZE)
        sample = Sample(authors, token_counts, prints, str(entry["language"]))
        cohorts.append(TrainedCohort(str(entry["name"]), sample, roots, adaptation))
    return tuple(cohorts)


def _load_mlp(state: State, name: str) -> Mlp:
    input_count, output_count = _MLP_SIZES[name]
    sizes = [input_count, *map(int, state["hidden_sizes"][name]), output_count]
    shapes = [
        (input_count,),
        (input_count,),
        (input_count, output_count),
        *pairwise(sizes),
        *zip(sizes[1:]),
    ]
    edges = np.cumsum([np.prod(shape) for shape in shapes])
    values = checked_array(state[name], int(edges[-1])).astype(np.float32)
    mean, std, skip, *layers = (
        part.reshape(shape) for part, shape in zip(np.split(values, edges[:-1]), shapes, strict=True)
    )
    require(std.min() > 1e-6 and abs(values).max() < _MAX_MAGNITUDE, f"network {name}: a parameter is out of range")
    return Mlp(mean, std, skip, tuple(layers[: len(sizes) - 1]), tuple(layers[len(sizes) - 1 :]))


def _load_metric(state: State, entry: State) -> Metric:
    name = f"metric.{entry['language']}"
    keys, centres, scales, directions, machine = (np.asarray(state[f"{name}.{array}"]) for array in _METRIC_ARRAYS)
    is_valid = keys.dtype == np.uint32 and keys.ndim == 1 and 0 < len(keys) < 2**16 and keys.max() < KEY_EDGES[-1]
    require(is_valid and (keys[1:] > keys[:-1]).all(), f"{name}: expected ascending 32-bit keys")
    require(
        directions.dtype == machine.dtype == np.int16 and directions.shape[1:] == machine.shape == keys.shape,
        f"{name}: the directions do not match the keys",
    )
    centres, scales = checked_array(centres, len(CENTRE_TOKEN_COUNTS), len(keys)), checked_array(scales, len(keys))
    family_count = int(checked_array(entry["families"]))
    require(
        max(abs(centres).max(), abs(scales).max() / 1e6) < 10 and family_count > 0, f"{name}: a value is out of range"
    )
    return Metric(keys, centres.astype(np.float32), scales.astype(np.float32), directions, machine, family_count)
