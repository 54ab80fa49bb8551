/* Makes a kernel long enough to time, launches it five times, and prints how long the host waited for those. */
#include <omp.h>
#include <stdio.h>

#pragma omp declare target
static float spin(long turns, float x) {
  for (long i = 0; i < turns; i++)
    x = x * 0.5f + 1;
  return x;
}
#pragma omp end declare target

static double calibrate(long turns) {
  float x = 0;
  double start = omp_get_wtime();
#pragma omp target map(tofrom: x)
  x = spin(turns, x);
  return omp_get_wtime() - start;
}

static float timed(long turns, float x) {
#pragma omp target map(tofrom: x)
  x = spin(turns, x);
  return x;
}

int main(void) {
  long turns = 100;
  calibrate(turns); /* This one also loads the image. */
  while (calibrate(turns) < 0.05)
    turns *= 2;
  float x = 0;
  double start = omp_get_wtime();
  for (int i = 0; i < 5; i++)
    x = timed(turns, x);
  printf("timing x=%g waited_nanos=%.0f\n", x, (omp_get_wtime() - start) * 1e9);
  return x != 2;
}
