/* Says where a target region runs. */
#include <omp.h>
#include <stdio.h>

int main(void) {
  int on_host = 1;
#pragma omp target map(from: on_host)
  on_host = omp_is_initial_device();
  puts(on_host ? "on the host" : "on a device");
}
