#!/usr/bin/env bash
# Makes WORK/models/vectorize.poem from the included times of generated loops, and from those of real programs.
# These are the files in WORK/programs, each from this command in a program's folder (see README.md for the programs):
#     poem measure program FILE... -o WORK/programs/NAME.jsonl.gz --build CMD --run CMD -- -O3 -march=native FLAG...
source "$(dirname "$0")/common.sh"
STEPS="measure tables train"

# Times belong to one CPU, and need an idle machine. These take the place of the included ones.
measure() {
    table tables/loops.jsonl poem generate loops --count 1620 --seed $SEED
    poem measure loops tables/loops.jsonl -o tables/measured.jsonl.gz
}

tables() {
    table tables/avx512.loops.jsonl.gz cat "$RECIPES/../src/poem/tasks/vectorize/models/vectorize.loops.jsonl.gz"
    table tables/avx2.loops.jsonl.gz cat "$RECIPES/vectorize-avx2.loops.jsonl.gz"
}

train() {
    shopt -s nullglob
    local generated=(tables/*.loops.jsonl.gz) programs=(programs/*.jsonl.gz)
    [[ ! -e tables/measured.jsonl.gz ]] || generated=(tables/measured.jsonl.gz)
    [[ ${#programs[@]} -gt 0 ]] || echo "programs/ holds no times, so the model will know only generated loops" >&2
    poem train-vectorizer "${generated[@]}" "${programs[@]}" --seed $SEED --device cpu -o models/vectorize.poem
}

run "$@"
