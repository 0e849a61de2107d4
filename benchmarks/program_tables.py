"""The figures of whole programs and of C++, for update_docs.py."""

from result_files import read


def program_tables():
    types = [
        {"Project": line["project"], "Uses of variables and fields": f"{line['uses']:,}"}
        | {"Typed as Clang does": f"{line['right']:.2%}"}
        for line in read("c-types")
    ]
    calls = [
        {"Project": line["project"], "Files that Clang compiles": f"{line['compiled']} of {line['c_files']}"}
        | {"Direct calls": f"{line['calls']:,}", "Resolved as Clang does": f"{line['resolved']:.1%}"}
        for line in read("c-calls")
    ]
    functions = [
        {"Project": project, "Sampled files that compile": f"{line['compiled']} of {line['tried']}"}
        | {"Functions found": f"{line['found']} of {line['functions']}"}
        for project, line in read("cpp-functions").items()
    ]
    speed = read("programs-speed")
    runs = {"An empty cache": "cold", "A tenth of the files": "tenth", "After an edit to one file": "after_edit"}
    costs = [
        {f"On {speed['cores']} cores of an {speed['hardware']}": title}
        | {"Lines": f"{speed[key].get('lines', speed['cold']['lines']):,}", "Seconds": f"{speed[key]['seconds']:.0f}"}
        | {"Memory": f"{speed[key]['megabytes'] / 1024:.1f} GB"}
        for title, key in runs.items()
    ]
    return {"c-types": types, "c-calls": calls, "cpp-functions": functions, "programs-speed": costs}
