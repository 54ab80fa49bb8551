/* Jacobi's method for the temperature of a plate with two hot edges and a cold pin.
 * It stops far too early, because the loop that sums the change lacks a reduction. */
#include <stdio.h>
#define NY 24
#define NX 32

static double sweep(double from[NY][NX], double to[NY][NX]) {
  double change = 0;
#pragma omp target teams distribute parallel for collapse(2) map(tofrom : change)
  for (int j = 1; j < NY - 1; j++)
    for (int i = 1; i < NX - 1; i++) {
      double around = from[j][i - 1] + from[j][i + 1] + from[j - 1][i] + from[j + 1][i];
      double next = j == 6 && i == 20 ? 0 : around / 4;
      double step = next - from[j][i];
      to[j][i] = next;
      change += step * step;
    }
  return change;
}

int main(void) {
  static double u[NY][NX], v[NY][NX];
  for (int j = 0; j < NY; j++)
    for (int i = 0; i < NX; i++)
      u[j][i] = v[j][i] = j == 0 ? 100 : j == NY - 1 ? 60 : 20;
  int sweeps = 0;
#pragma omp target data map(tofrom : u, v)
  for (double change = 1e9; change > 0.05; sweeps += 2) {
    sweep(u, v);
    change = sweep(v, u);
  }
  printf("%d sweeps, %.2f degrees in the middle\n", sweeps, u[NY / 2][NX / 2]);
}
