#!/bin/sh
# Runs `verifier`. No command word means `run`, and TIRA's variables stand in for paths that are not given.
set -eu

case "${1-}" in
    -h | --help | --version) exec verifier "$@" ;;
    "" | -*) command=run ;;
    *) command=$1 && shift ;;
esac

input=${inputDataset:-${TIRA_INPUT_DATASET:-}}
output=${outputDir:-${TIRA_OUTPUT_DIR:-}}
answers=${inputRun:-}

for argument in "$@"; do
    case $argument in
        -i* | --input | --input=* | -t* | --truth | --truth=*) input= ;;
        -o* | --output | --output=*) output= ;;
        -a* | --answers | --answers=*) answers= ;;
    esac
done

case $command in
    run | train) set -- "$@" ${input:+-i "$input"} ${output:+-o "$output"} ;;
    crossval) set -- "$@" ${input:+-i "$input"} ;;
    evaluate) set -- "$@" ${input:+-t "$input"} ${answers:+-a "$answers"} ${output:+-o "$output"} ;;
esac
exec verifier "$command" "$@"
