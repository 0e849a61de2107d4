#!/usr/bin/env bash
# Makes WORK/models/scan-java.poem.
source "$(dirname "$0")/common.sh"
STEPS="tables train"

tables() {
    project_tables java training ant commons-io commons-math pdfbox tomcat zookeeper jsoup pgjdbc zxing
    project_tables java calibration jmeter commons-collections commons-net
    checkout commons-lang # for the test
    checkout juliet-java java-cve-bench
    table data/juliet-java.jsonl juliet
    table tables/java-cve-bench.jsonl python3 "$RECIPES/java_cve_bench.py" sources/java-cve-bench/vuln_data
    table data/fixes-java.jsonl fixes
}

# The weaknesses that a scanner can name.
juliet() {
    poem import --language java sources/juliet-java/src/testcases/CWE{23,36,78,80,81,83,89,129,190,209,256,259}_* \
        sources/juliet-java/src/testcases/CWE{321,400,476,523,535,549,598,606,615,772,775,789}_*
}

fixes() {
    poem import --language java tables/java-cve-bench.jsonl | python3 "$RECIPES/select_fixes.py"
}

train() {
    train_scanner java 6000 data/juliet-java.jsonl data/fixes-java.jsonl
}

run "$@"
