#!/usr/bin/env bash
# Makes WORK/models/scan-c.poem.
source "$(dirname "$0")/common.sh"
STEPS="tables train"

tables() {
    project_tables c training libxml2 cups httpd libarchive libevent libuv openssh redis sudo FreeRDP
    project_tables c calibration curl tmux krb5
    checkout git nginx # for the test
    checkout juliet-c sven vul-rag primevul
    table data/juliet-c.jsonl juliet
    table data/fixes-c.jsonl fixes
}

# The weaknesses that a scanner can name.
juliet() {
    poem import --language c sources/juliet-c/testcases/CWE{78,121,122,123,124,126,127,190,256,259,272,273}_* \
        sources/juliet-c/testcases/CWE{321,400,401,415,416,426,476,535,606,615,620,680,773,775,785,789}_*
}

fixes() {
    poem import --language c sources/vul-rag/benchmark/*/*.json sources/primevul/*/dbSplitPrime/*.csv \
        sources/sven/data_train_val/*/cwe-*.jsonl | python3 "$RECIPES/select_fixes.py"
}

train() {
    train_scanner c 8000 data/juliet-c.jsonl data/fixes-c.jsonl
}

run "$@"
