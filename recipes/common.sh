# What the recipes share. A recipe defines its steps as functions, and ends with `run "$@"`.
set -euo pipefail
export LC_ALL=C # the order of a wildcard's files is the order of the rows
RECIPES=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
SEED=0

# run WORK [STEP...]: the named steps, or else `tables` and `train`, in the folder WORK.
run() {
    local steps=("${@:2}") step
    [[ $# -gt 1 ]] || steps=(tables train)
    for step in "${steps[@]}"; do
        if [[ $# -eq 0 || " $STEPS " != *" $step "* ]]; then
            echo "usage: $0 WORK [STEP...], where the steps are: $STEPS" >&2
            exit 2
        fi
    done
    mkdir -p "$1"/{sources,data,tables,models}
    cd "$1"
    for step in "${steps[@]}"; do "$step"; done
}

# checkout NAME...: sources/NAME as sources.txt pins it. A commit that is there is not downloaded again.
checkout() {
    local name pin url commit depth files git
    for name; do
        pin=$(grep "^$name " "$RECIPES/sources.txt")
        read -r _ url commit depth files <<<"$pin"
        git=(git -C "sources/$name" -c core.autocrlf=false)
        git init --quiet "sources/$name"
        if [[ $("${git[@]}" rev-parse --quiet --verify refs/pinned) != "$commit" ]]; then
            echo "downloading $url" >&2
            "${git[@]}" config remote.origin.url "$url"
            if [[ $depth == all ]]; then
                "${git[@]}" fetch --quiet origin "+$commit:refs/pinned"
            else
                "${git[@]}" fetch --quiet --depth "$depth" --filter=blob:none origin "+$commit:refs/pinned"
            fi
        fi
        if [[ $files ]]; then tr ' ' '\n' <<<"$files"; else cat "$RECIPES/project-code.txt"; fi |
            "${git[@]}" sparse-checkout set --no-cone --stdin
        "${git[@]}" checkout --quiet --detach "$commit"
    done
}

# table FILE COMMAND...: keeps what the command prints as FILE, unless an earlier run finished it.
table() {
    [[ ! -e $1 ]] || return 0
    echo "making $1" >&2
    "${@:2}" >"$1.partial"
    mv "$1.partial" "$1"
}

# project_tables LANGUAGE ROLE NAME...: each project's functions and planted flaws, as tables/LANGUAGE-ROLE-NAME.jsonl.
project_tables() {
    local name
    for name in "${@:3}"; do
        checkout "$name"
        table "tables/$1-$2-$name.jsonl" poem generate flaws "sources/$name" --language "$1" --seed $SEED
    done
}

# train_scanner LANGUAGE STEPS TABLE...: from these tables and the projects'. It resumes from its checkpoint.
train_scanner() {
    local validation=() file
    for file in "tables/$1-calibration-"*.jsonl; do validation+=(--validation "$file"); done
    poem train-scanner "${@:3}" "tables/$1-training-"*.jsonl "${validation[@]}" \
        --language "$1" --steps "$2" --seed $SEED --device cpu -o "models/scan-$1.poem"
}
