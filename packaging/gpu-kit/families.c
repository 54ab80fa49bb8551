/* A kernel for each family of instructions, whose results IEEE 754 and C fix to the bit. A replay of their captures compares
 * the virtual device with the GPU, and names the family by its array. */
#include <stdio.h>

enum { N = 256 };

#define FAMILY(type, name, formula)                                                                                    \
  static type name[N];                                                                                                 \
  _Pragma("omp target teams distribute parallel for map(to : seeds) num_teams(2) thread_limit(128)")                   \
  for (int i = 0; i < N; i++) {                                                                                        \
    unsigned long a = seeds[i], b = seeds[(i + 1) % N] | 1;                                                            \
    double x = (long)a / 1e9, y = (int)b / 7.0;                                                                        \
    float s = x, t = y;                                                                                                \
    (void)s, (void)t;                                                                                                  \
    name[i] = formula;                                                                                                 \
  }

int main(void) {
  unsigned long seeds[N] = {1};
  for (int i = 1; i < N; i++)
    seeds[i] = seeds[i - 1] * 6364136223846793005u + 1442695040888963407u;

  FAMILY(unsigned long, integers, a * b + a / (b >> 40 | 1) + (int)a % (int)(b >> 33 | 1) + (short)a * (signed char)b)
  FAMILY(unsigned long, bits, (a << b % 64 ^ (long)a >> b % 64) + __builtin_popcountl(a) + __builtin_clzl(b) + (a & ~b))
  FAMILY(float, floats, (s / t + __builtin_fabsf(t)) * s)
  FAMILY(double, doubles, (x / y + __builtin_fabs(y)) * x)
  FAMILY(long, conversions, (long)x + (int)t + (long)(float)(a >> 2) + (long)(double)(unsigned)b)
  FAMILY(int, comparisons, (x < y) + 2 * (s >= t) + 4 * (a > b) + ((int)a < (int)b ? 8 : 16))

  unsigned atomics[3] = {0, 0, 0};
#pragma omp target teams distribute parallel for map(to : seeds) num_teams(2) thread_limit(128)
  for (int i = 0; i < N; i++) {
#pragma omp atomic
    atomics[0] += (unsigned)seeds[i];
#pragma omp atomic
    atomics[1] ^= (unsigned)seeds[i];
#pragma omp atomic
    atomics[2] |= 1u << i % 29;
  }

  unsigned shuffles_and_barriers = 0;
#pragma omp target teams distribute parallel for map(to : seeds) reduction(+ : shuffles_and_barriers) num_teams(2) thread_limit(128)
  for (int i = 0; i < N; i++)
    shuffles_and_barriers += (unsigned)seeds[i];
  printf("families %s\n", atomics[0] == shuffles_and_barriers ? "agree" : "differ");
}
