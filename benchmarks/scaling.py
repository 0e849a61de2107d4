"""How time and memory grow when a function gets ten times longer.

python benchmarks/scaling.py
"""

import time
import tracemalloc

import poem

SHORT, LONG = 300, 3000
C = "int g(int); int f(int a, int b) {{ {} return b; }}"
JAVA = "abstract int g(int a); int f(int a, int b) {{ {} return b; }}"
SWIFT = "func g(_ a: Int) -> Int {{ a }}\nfunc f(a: Int) -> Int {{ var b = 0\n{}\nreturn b }}"
# The language, its frame, and the text before, in and after the repeated part.
SHAPES = {
    "statements": ("c", C, "", "int v{0} = g(b); b += v{0} * a;", ""),
    "branches": ("c", C, "", "if (g(a) > {0}) b += a; else a--;", ""),
    "else-if chain": ("c", C, "", "if (a == {0}) b = g(b); else ", ";"),
    "switch": ("c", C, "switch (a) {", "case {0}: {{ int v = g(b); b += v; }} break;", "}"),
    "gotos": ("c", C, "", "if (g(b)) goto out; b++;", "out:;"),
    "loops": ("c", C, "", "for (int i = 0; i < a; i++) b += g(i);", ""),
    "one expression": ("c", C, "b = a", " + g({0})", ";"),
    "try blocks": ("java", JAVA, "", "try {{ b = g(b); }} catch (Error e) {{ a++; }}", ""),
    "guards": ("swift", SWIFT, "", "guard g(b) > {0} else {{ return b }}\nb += a", ""),
}


def fastest(text, language, route):
    taken = []
    for _ in range(3):
        start = time.perf_counter()
        poem.build_graph(text, language, route)
        taken.append(time.perf_counter() - start)
    return min(taken)


def peak_memory(text, language, route):
    """Python's and NumPy's, without the parser's and the compiler's own."""
    tracemalloc.start()
    poem.build_graph(text, language, route)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main():
    print(f"{'shape':16}{'route':10}{SHORT:>8}{LONG:>8}    time  memory")
    for name, (language, frame, before, part, after) in SHAPES.items():
        texts = [frame.format(before + "\n".join(map(part.format, range(size))) + after) for size in (SHORT, LONG)]
        for route in ("source", "compiler") if language == "c" else ("source",):
            short, long = (fastest(text, language, route) for text in texts)
            small, large = (peak_memory(text, language, route) for text in texts)
            print(f"{name:16}{route:10}{short:7.2f}s{long:7.2f}s{long / short:7.1f}x{large / small:7.1f}x", flush=True)


if __name__ == "__main__":
    main()
