#!/bin/bash
# Builds the image, runs it as TIRA would, and compares its results with those of $VERIFIER outside it.
set -euo pipefail
cd "$(dirname "$0")/../.."
. tests/container/engine.sh

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 755 "$work"
IN=/tira-data/input OUT=/tira-data/output
passed=0

fresh() { mkdir -m 777 "$work/$1"; }

# same_as_outside NAME USER INPUT COMMAND ARGUMENTS...: COMMAND in the image, against `verifier ARGUMENTS -o …`.
# $RUN, if set, is the directory of answers that is mounted for an evaluator.
same_as_outside() {
    local name=$1 user=$2 input=$3 command=$4
    shift 4
    fresh "$name"
    in_image "$user" "$input" "$work/$name" "${RUN:-$work/arguments}" "$command"
    "$VERIFIER" "$@" -o "$work/$name-outside" >/dev/null 2>&1
    diff -r "$work/$name" "$work/$name-outside"
    echo "ok: $name"
    passed=$((passed + 1))
}

build_image . $IMAGE ""
[ "$(entry_point)" = "[/entrypoint.sh]" ]
corpus=$work/input # a trained model is named after this folder
cp -R examples/corpus "$corpus"
chmod -R a+rX "$corpus"
fresh pairs-input
printf '{"id": 1, "pair": ["%s", "%s"]}\n' "$(tr -d '\n"' <examples/disputed.txt)" "$(tr -d '\n"' <examples/stranger.txt)" \
    >"$work/pairs-input/pairs.jsonl"

image_python=$(in_image 0 "$corpus" "$work" "$work" '/opt/verifier/bin/python -V')
echo "the image has $image_python"
[ $ENGINE = docker ] || [ "$image_python" = "$("$PYTHON" -V)" ]

same_as_outside arguments 0 "$corpus" "/entrypoint.sh -i $IN -o $OUT" run -i "$corpus"
same_as_outside variables 1234:1234 "$corpus" "inputDataset=$IN outputDir=$OUT /entrypoint.sh" run -i "$corpus"
same_as_outside pairs 1234:1234 "$work/pairs-input" \
    "TIRA_INPUT_DATASET=$IN TIRA_OUTPUT_DIR=$OUT /entrypoint.sh --method svm" run -i "$work/pairs-input" --method svm
same_as_outside training 0 "$corpus" \
    "inputDataset=$IN outputDir=$OUT /entrypoint.sh train --method cng" train -i "$corpus" --method cng
same_as_outside evaluation 0 "$corpus" "inputDataset=$IN inputRun=/tira-data/run outputDir=$OUT /entrypoint.sh evaluate" \
    evaluate -t "$corpus" -a "$work/arguments"
# TIRA's client sets no variables for an evaluator; it puts the paths into the command.
same_as_outside evaluation-arguments 0 "$corpus" "/entrypoint.sh evaluate -t $IN -a /tira-data/run -o $OUT" \
    evaluate -t "$corpus" -a "$work/arguments"

# The other tasks, with the same command. Their answers are evaluated in the image too.
"$PYTHON" tests/fixtures/task_sets.py "$work/sets"
chmod -R a+rX "$work/sets"
for task in style-change attribution clustering; do
    same_as_outside "$task" 1234:1234 "$work/sets/$task" "inputDataset=$IN outputDir=$OUT /entrypoint.sh" \
        run -i "$work/sets/$task"
    RUN=$work/$task same_as_outside "$task-evaluation" 0 "$work/sets/$task" \
        "/entrypoint.sh evaluate -t $IN -a /tira-data/run -o $OUT" evaluate -t "$work/sets/$task" -a "$work/$task"
done
same_as_outside attribution-closed 0 "$work/sets/attribution" "/entrypoint.sh --closed -i $IN -o $OUT" \
    run --closed -i "$work/sets/attribution"
same_as_outside style-change-training 0 "$work/sets/style-change" \
    "inputDataset=$IN outputDir=$OUT /entrypoint.sh train" train -i "$work/sets/style-change"

if [ -d "${DATA:-}/pan14/test" ]; then
    test_corpora=$(realpath "$DATA/pan14/test")
    for method in cohort cng svm; do
        same_as_outside "pan14-$method" 0 "$test_corpora" \
            "/entrypoint.sh -i $IN -o $OUT --method $method" run -i "$test_corpora" --method $method
    done
fi
time in_image 0 "$corpus" "$work/arguments" "$work" "/entrypoint.sh -i $IN -o $OUT"
echo "size of /opt/verifier and of the whole image, in MB:" \
    "$(in_image 0 "$corpus" "$work" "$work" 'du -smx /opt/verifier; du -smx /' | cut -f 1 | xargs)"

# A participant's own model, added as docs/container.md shows.
fresh context
"$VERIFIER" train -i examples/authors -o "$work/context/my-model" >/dev/null 2>&1
printf 'ARG BASE_IMAGE\nFROM ${BASE_IMAGE}\nCOPY my-model /my-model\n' >"$work/context/Dockerfile"
build_image "$work/context" $IMAGE-own $IMAGE
IMAGE=$IMAGE-own
same_as_outside own-model 0 "$corpus" "/entrypoint.sh -i $IN -o $OUT -m /my-model" run -i "$corpus" -m "$work/context/my-model"

echo "$ENGINE: $passed passed, 0 failed"
