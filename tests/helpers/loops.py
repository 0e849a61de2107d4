"""Loops, and flags with which Clang treats them alike on every machine."""

from poem.tasks.vectorize.generate.program import Array, LoopProgram
from poem.tasks.vectorize.vectorizer import Vectorizer

AVX2 = Vectorizer(("-O3", "-march=znver1"))

BYTES = """void brighten(unsigned char *row, const unsigned char *light, int width) {
    for (int x = 0; x < width; x++)
        row[x] = row[x] > light[x] ? row[x] : light[x];
}
"""
FLOAT_SUM = """float total(const float *samples, int count) {
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += samples[i];
    return sum;
}
"""


def program(name, body, type_="int32_t", result="void", before="", after=""):
    code = f"{result} kernel({type_} *a, int n) {{ {before}\nfor (int i = 0; i < n; i++) {body}\n{after} }}\n"
    arrays = (Array("a", type_, 1, 9, written=True),)
    return LoopProgram(name, name, "#include <stdint.h>\n", code, 2, "kernel(a, n)", result, arrays, (40,))
