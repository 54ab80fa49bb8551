/* Lets a relay that was built with glibc 2.34 or later start on the older glibc of clusters. The start-up code asks
 * for the newest __libc_start_main, which differs from the first only in running constructors; the relay has none. */
#if defined(__x86_64__)
typedef void (*routine)(void);

int first_start_main(routine entry, int argc, char **argv, routine init, routine fini, routine unload, void *stack);
__asm__(".symver first_start_main,__libc_start_main@GLIBC_2.2.5");

__attribute__((visibility("hidden"))) int __libc_start_main(routine entry, int argc, char **argv, routine init,
                                                            routine fini, routine unload, void *stack) {
  return first_start_main(entry, argc, argv, init, fini, unload, stack);
}
#endif
