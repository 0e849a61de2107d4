#!/usr/bin/env bash
# Makes WORK/models/scan-swift.poem.
source "$(dirname "$0")/common.sh"
STEPS="tables train"
TRAINING=(swift-nio vapor swift-corelibs-foundation Kingfisher)
CALIBRATION=(GRDB async-http-client)
TEST=(Alamofire swift-nio-http2 swift-nio-ssl)

tables() {
    project_tables swift training "${TRAINING[@]}"
    project_tables swift calibration "${CALIBRATION[@]}"
    table tables/swift-twins.jsonl poem generate swift --count 10000 --seed $SEED
    checkout "${TEST[@]}"
    table data/fixes-swift.jsonl fixes
}

# Too few to learn from, so all of them are for the test.
fixes() {
    local name
    for name in "${TRAINING[@]}" "${CALIBRATION[@]}" "${TEST[@]}"; do
        poem mine "sources/$name" --language swift
    done
}

train() {
    train_scanner swift 3000 tables/swift-twins.jsonl
}

run "$@"
