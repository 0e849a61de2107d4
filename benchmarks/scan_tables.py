"""The figures of the default scan, for update_docs.py."""

import numpy as np
from real_flaw_tables import labelled
from result_files import read

from poem.experiment.scores import mean_interval

LANGUAGES = {"c": "C", "java": "Java", "swift": "Swift"}
SPEEDS = ("c", "java", "million")


def scan_tables():
    return {
        "scan-headlines": _headlines(),
        "juliet": [_juliet(language) for language in ("c", "java")],
        "juliet-weak": [_weak_in_juliet(language) for language in ("c", "java")],
        "securibench": [_securibench()],
        "itc": [_itc(tool, result) for tool, result in read("itc").items()],
        "pairs": [_pairs(LANGUAGES[language], counts) for language, counts in read("pairs").items()],
        "mature": list(map(_mature, read("mature"))),
        "scan-speed": [_speed(read(f"scan-speed-{name}")) for name in SPEEDS],
    }


def _headlines():
    def alarms(is_c):
        projects = [project for project in read("mature") if bool(project["for_analyzer"]) == is_c]
        return _rate(*(sum(project[key] for project in projects) for key in ("default", "functions")))

    juliet = {language: read(f"juliet-{language}") for language in ("c", "java")}

    def worth_fixing(language):
        return f"{labelled(language)['fix']} of {labelled(language).total()}"

    in_c, in_java = (read(f"real-{language}")["figures"]["test"] for language in ("c", "java"))
    rows = {
        "Real flaws found in unseen projects, with `--audit`": {
            "c": f"{in_c['audit']['found']} of {in_c['bugs']} (Clang's analyzer: {in_c['clang']['found']})",
            "java": f"{in_java['audit']['found']} of {in_java['cves']} (CodeQL: {in_java['codeql']['found']})",
        },
        "The same, by default": {"c": str(in_c["default"]["found"]), "java": str(in_java["default"]["found"])},
        "Alarms in mature projects, by functions": {"c": alarms(True), "java": alarms(False)},
        "Of those, worth fixing": {"c": worth_fixing("C"), "java": worth_fixing("Java")},
        "Small flawed programs told from their fixes": {
            language: f"{counts['told_apart']} of {counts['pairs']}" for language, counts in read("pairs").items()
        },
        "Flaws found in Juliet, a synthetic test suite": {key: f"{one['found']:.0%}" for key, one in juliet.items()},
        "Their fixes flagged": {key: f"{one['false']:.0%}" for key, one in juliet.items()},
    }
    return [
        {"`poem scan`": title} | {name: cells.get(language, "-") for language, name in LANGUAGES.items()}
        for title, cells in rows.items()
    ]


def _rate(alarms, functions):
    return f"1 in {functions / alarms:,.0f}" if alarms else "none"


def _juliet(language):
    result = read(f"juliet-{language}")
    lines = result["weaknesses"]
    sizes = np.array([line["in_suite"] for line in lines])
    leads = np.array([(line["found"] - line["false"]) / line["cases"] for line in lines])
    draws = np.random.default_rng(0).integers(len(lines), size=(2000, len(lines)))
    low, high = np.percentile((leads * sizes)[draws].sum(1) / sizes[draws].sum(1), [2.5, 97.5]) * 100
    return {
        "Language": LANGUAGES[language],
        "Weaknesses": str(len(lines)),
        "Cases scanned": f"{sum(line['cases'] for line in lines):,} of {sizes.sum():,}",
        "Flaws found": f"{result['found']:.1%}",
        "Fixes flagged": f"{result['false']:.1%}",
        "Difference": f"{100 * (result['found'] - result['false']):.1f} ({low:.0f} to {high:.0f})",
    }


def _weak_in_juliet(language):
    leads = {
        line["cwe"]: (line["found"] - line["false"]) / line["cases"]
        for line in read(f"juliet-{language}")["weaknesses"]
    }
    weak = ", ".join(f"CWE-{cwe} ({100 * lead:.0f})" for cwe, lead in leads.items() if lead < 0.7)
    return {"Language": LANGUAGES[language], "Weaknesses with a difference under 70": weak}


def _securibench():
    result = read("securibench")
    found = f"{result['found']} ({result['found'] / result['flaws']:.1%})"
    return {"Flawed lines": str(result["flaws"]), "Found": found, "False alarms": str(result["false"])}


def _itc(tool, result):
    def share(half, key):
        return f"{result[half][key] / result[half]['marks']:.1%}"

    low, high = result["found"]["interval"]
    return {
        "Tool": f"{tool} {result['version']}",
        "Defects found": f"{share('found', 'functions')} ({100 * low:.0f} to {100 * high:.0f})",
        "Fixes flagged": share("false", "functions"),
        "On the very line": f"{share('found', 'lines')} and {share('false', 'lines')}",
    }


def _pairs(language, counts):
    outcomes = np.arange(counts["pairs"]) < counts["told_apart"]
    low, high = mean_interval(outcomes.astype(float), list(map(str, range(len(outcomes)))))
    return {
        "Language": language,
        "Told apart": f"{counts['told_apart']} of {counts['pairs']} ({100 * low:.0f} to {high:.0%})",
        "Of those that cross a function or file": f"{counts['crossing_told_apart']} of {counts['crossing']}",
        "Fixes with a finding of any kind": str(counts["fixed_with_any_finding"]),
    }


def _mature(project):
    reached = project["for_analyzer"] and f"{1 - project['left_out'] / project['for_analyzer']:.0%}"
    return {
        "Project": project["project"],
        "Functions": f"{project['functions']:,}",
        "Reach Clang's analyzer": reached or "-",
        "Alarms": f"{project['default']} ({_rate(project['default'], project['functions'])})",
        "With `--audit`": f"{project['audit']:,}",
    }


def _speed(result):
    def seconds(key):
        return f"{result[key]['seconds']:,.0f} s" if key in result else "-"

    return {
        "Code": f"{', '.join(result['projects'])} ({LANGUAGES[result['language']]})",
        "Lines": f"{result['lines']:,}",
        "Empty cache": seconds("cold"),
        "Memory": f"{result['cold']['megabytes'] / 1024:.1f} GB",
        "After an edit": seconds("after_edit"),
        "cppcheck": seconds("cppcheck"),
        "Semgrep": seconds("Semgrep"),
    }
