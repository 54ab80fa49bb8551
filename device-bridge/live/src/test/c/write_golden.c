/* write_golden FILE: writes one record of every type with the agent's own writer. The result must stay equal to
 * fixtures/recordings/v1-golden.offscope, which the Java reader's tests read. */
#include "common/records.h"
#include "common/writer.h"

#include <fcntl.h>

#define AT(address) ((const void *)(uintptr_t)(address))

enum { PROCESS = 1, THREAD, SAXPY, SAXPY_SITE, GCC_KERNEL, GCC_SITE };

static struct stamp after(uint64_t nanos) {
  return (struct stamp){THREAD, nanos};
}

static void operate(enum operation_kind kind, uint64_t host, uint64_t on_device, uint64_t bytes, uint64_t allocated) {
  record_operation_begin(after(10), &(struct operation){kind, 1, AT(host), AT(on_device), bytes});
  record_operation_end(after(20), AT(allocated), COMPLETION_DONE);
}

static void describe_run(void) {
  struct run run = {4242, 3, "/home/ada/run", "./saxpy\0--size\0gro\xc3\x9f", 20};
  record_command(&run);
  record_process(PROCESS, 0, 0, &run);
  record_image("saxpy", "\177ELF not a real image", 21);
  record_kernel(SAXPY, "__omp_offloading_10_20_saxpy_l12", NULL);
  record_global(PROCESS, "weights", AT(0x404000), 16, false);
  record_debug_kind_asked(PROCESS, 3);
  record_layer(PROCESS, LAYER_OMPT);
  record_thread(THREAD, PROCESS, 1700000000000000000u);
}

static void launch_saxpy(void) {
  const int64_t types[] = {0x320, 0x23};
  const char *names[] = {";a;saxpy.c;11;32;;", ";y[2:n];saxpy.c;11;58;;"};
  const struct item items[] = {{0x40000000, 4, 0}, {0x7f0000001008, 4096, 8}};
  record_site(SAXPY_SITE, SAXPY,
              &(struct site_description){CONSTRUCT_TARGET, SITE_HIDDEN_FIRST, ";src/saxpy.c;saxpy;12;1;;", 2, types,
                                         names, NULL});
  record_region_begin(after(0), SAXPY_SITE, &(struct region_description){1, 4, 64, 2, items});
  operate(OPERATION_LOAD_IMAGE, 0, 0, 21, 0);
  record_debug_kind_written(after(5), 1, 3);
  operate(OPERATION_ALLOCATE, 0x7f0000001008, 0, 4096, 0xd000);
  operate(OPERATION_TO_DEVICE, 0x7f0000001008, 0xd000, 4096, 0);
  record_launch_begin(after(10), LAUNCH_OUTPUT_IN_STEP, 0, 0);
  record_grid(THREAD, 4, 96, 2);
  record_output(1, "from the ", 9);
  record_output(1, "kernel\n", 7);
  record_launch_end(after(1000000), COMPLETION_DONE);
  operate(OPERATION_FROM_DEVICE, 0x7f0000001008, 0xd000, 4096, 0);
  operate(OPERATION_RELEASE, 0, 0xd000, 0, 0);
  record_moment(RECORD_REGION_END, after(10));
  record_output(2, "from the host", 13);
  operate(OPERATION_TO_DEVICE, 0x404004, 0xe004, 4, 0);
  operate(OPERATION_ON_DEVICE, 0, 0xf000, 64, 0);
}

static void fall_back_with_gcc(void) {
  const uint16_t kinds[] = {0x363};
  record_kernel(GCC_KERNEL, "scale._omp_fn.0", ";/home/ada/scale.c;;7;11;;");
  record_variable(PROCESS, "table.0", 0x405000, 800);
  record_site(GCC_SITE, GCC_KERNEL, &(struct site_description){CONSTRUCT_TARGET, SITE_GCC, NULL, 1, kinds, NULL, NULL});
  record_region_begin(after(10), GCC_SITE, &(struct region_description){-1, 1, 0, 1, &(struct item){0x404000, 16, 0}});
  record_moment(RECORD_FALLBACK, after(1));
  record_moment(RECORD_REGION_END, after(99));
  record_launch_begin(after(10), 0, GCC_KERNEL, 0);
}

int main(int count, char **words) {
  static _Atomic uint32_t lost;
  int file = open(words[count - 1], O_RDWR | O_CREAT | O_TRUNC, 0666);
  if (!writer_begin_file(file, 0x1122334455667788) || !writer_open(file, words[count - 1], &lost))
    return 1;
  while (writer_new_id() < GCC_SITE) {
  }
  describe_run();
  launch_saxpy();
  fall_back_with_gcc();
  record_notice("a sentence from the agent.");
  record_exit(4242, 139);
  writer_trim();
  return 0;
}
