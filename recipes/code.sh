#!/usr/bin/env bash
# Makes WORK/models/code.poem.
source "$(dirname "$0")/common.sh"
STEPS="tables train"
PROJECTS=(nuttx dpdk SDL bullet3 dlib arrayfire hashcat algorithms-cpp algorithms-java accumulo calcite geode
    jackrabbit-oak pinot openjpa iceberg bookkeeper cayenne phoenix systemds nuttx-arm)
EPOCHS=2

tables() {
    local name
    for name in "${PROJECTS[@]}"; do
        checkout "$name"
        # Status 2 says that some files gave no graph.
        [[ -e tables/code-$name.graphs ]] ||
            poem graph "sources/$name" --ir source --per function --no-cache -o "tables/code-$name.graphs" ||
            [[ -e tables/code-$name.graphs ]]
    done
}

train() {
    python3 "$RECIPES/pretrain.py" models/code.poem $EPOCHS tables/code-*.graphs
}

run "$@"
