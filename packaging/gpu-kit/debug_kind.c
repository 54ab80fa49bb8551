/* Prints the DebugKind that a kernel finds in its device environment. */
#include <stdio.h>

#pragma omp declare target
#if defined(__NVPTX__) || defined(__AMDGCN__)
extern const volatile __attribute__((address_space(4))) unsigned __omp_rtl_device_environment;
static int debug_kind(void) { return (int)__omp_rtl_device_environment; }
#else
static int debug_kind(void) { return -1; }
#endif
#pragma omp end declare target

int main(void) {
  int kind = -1;
#pragma omp target map(tofrom: kind)
  kind = debug_kind();
  printf("DebugKind=%d\n", kind);
}
