#include <stdio.h>

/* The inner loop walks down a column of b, and sums into one place. */
void multiply(int n, float *restrict c, const float *restrict a, const float *restrict b) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                c[i * n + j] += a[i * n + k] * b[k * n + j];
}

int main(void) {
    enum { N = 300 };
    static float a[N * N], c[N * N];
    double total = 0;
    for (int i = 0; i < N * N; i++)
        a[i] = (float)(i % 7) / 7;
    for (int round = 0; round < 8; round++)
        multiply(N, c, a, a);
    for (int i = 0; i < N * N; i++)
        total += c[i];
    printf("%.17g\n", total);
    return 0;
}
