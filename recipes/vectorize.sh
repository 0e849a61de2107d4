#!/usr/bin/env bash
# Makes WORK/models/vectorize.poem. Without the step `measure`, it learns from the times that poem includes.
source "$(dirname "$0")/common.sh"
STEPS="measure tables train"
TIMES=tables/vectorize.loops.jsonl.gz

# Times belong to one CPU, and need an idle machine.
measure() {
    table tables/loops.jsonl poem generate loops --count 1620 --seed $SEED
    poem measure loops tables/loops.jsonl -o tables/measured.jsonl.gz
    cp tables/measured.jsonl.gz $TIMES
}

tables() {
    table $TIMES cat "$RECIPES/../src/poem/tasks/vectorize/models/vectorize.loops.jsonl.gz"
}

train() {
    poem train-vectorizer $TIMES --seed $SEED --device cpu -o models/vectorize.poem
}

run "$@"
