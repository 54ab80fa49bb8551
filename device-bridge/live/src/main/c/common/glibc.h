/* Included in every file. glibc 2.34 gave these functions a new symbol version; asking for the first one keeps
 * everything loadable on the older glibc of clusters. */
#pragma once

#if defined(__x86_64__)
#define FIRST_GLIBC "GLIBC_2.2.5"
#elif defined(__aarch64__) || defined(__powerpc64__)
#define FIRST_GLIBC "GLIBC_2.17"
#else
#define FIRST_GLIBC "GLIBC_2.27"
#endif

__asm__(".symver dlvsym,dlvsym@" FIRST_GLIBC);
__asm__(".symver pthread_create,pthread_create@" FIRST_GLIBC);
__asm__(".symver pthread_key_create,pthread_key_create@" FIRST_GLIBC);
__asm__(".symver pthread_setspecific,pthread_setspecific@" FIRST_GLIBC);
__asm__(".symver pthread_once,pthread_once@" FIRST_GLIBC);
