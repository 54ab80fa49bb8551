/* The messages between the stand-in driver in a program and the virtual device in Offscope. */
#pragma once

#include <stdint.h>

/* The folder that holds the socket, and the driver under the names that runtimes look for. */
#define DEVICE_VARIABLE "OFFSCOPE_VIRTUAL_DEVICE"
/* Not empty where the device reports to the agent's recording. Otherwise the agent takes it for a GPU. */
#define SIMULATED_VARIABLE "OFFSCOPE_SIMULATED"
/* The processor to be, such as gfx942, where a program has images for several. */
#define ARCH_VARIABLE "OFFSCOPE_ARCH"
#define DEVICE_SOCKET "socket"

/* The payload follows. */
struct message {
  uint32_t type;
  uint32_t status;
  uint64_t first;
  uint64_t second;
  uint64_t payload_bytes;
};

/* The second number of DRIVER_WRITE is the host address of a construct's copy, or 0. DRIVER_READ has that as its payload.
 * That of DRIVER_ALLOCATE is 1 for memory that the runtime takes for itself. DRIVER_LOAD_BUNDLE answers with the code object's version
 * too, and a launch that faults with the address. */
enum driver_request {
  DRIVER_ALLOCATE,
  DRIVER_RELEASE,
  DRIVER_RANGE,
  DRIVER_WRITE,
  DRIVER_READ,
  DRIVER_LOAD,
  DRIVER_FUNCTION,
  DRIVER_VARIABLE,
  DRIVER_LAUNCH,
  DRIVER_HEAP_LIMIT,
  DRIVER_ACKNOWLEDGE,
  DRIVER_HOST_MEMORY,
  DRIVER_UNSUPPORTED,
  DRIVER_STACK_LIMIT,
  DRIVER_LOAD_BUNDLE,
};

/* A launch's second number: the id of its thread in the recording, above four flags. A launch that is being recorded
 * ends before its call returns, so that what the device tells of it lies within it. */
enum { CALLER_UNIFIED_MEMORY = 1, CALLER_IS_RECORDED = 2, CALLER_IN_CONSTRUCT = 4, CALLER_IS_HIP = 8, CALLER_THREAD_SHIFT = 4 };

/* Any number of the others may come before a request's result. */
enum {
  ANSWER_RESULT,
  ANSWER_OUTPUT,
  ANSWER_RECORD,
  ANSWER_CATCH_UP,
  ANSWER_COMPLAINT,
  ANSWER_READ_HOST,  /* Of second bytes at first. The acknowledgement brings those that exist. */
  ANSWER_MERGE_HOST, /* The bytes at first as they were read, and then as a kernel has left them. */
  ANSWER_HOST_STACK, /* The acknowledgement brings the return addresses of the calling thread. */
};

/* The CUDA driver's result codes. */
enum {
  SUCCESS = 0,
  INVALID_VALUE = 1,
  OUT_OF_MEMORY = 2,
  NO_DEVICE = 100,
  INVALID_IMAGE = 200,
  INVALID_CONTEXT = 201,
  INVALID_HANDLE = 400,
  NOT_FOUND = 500,
  NOT_READY = 600,
  ILLEGAL_ADDRESS = 700,
  ILLEGAL_INSTRUCTION = 715,
  MISALIGNED_ADDRESS = 716,
  LAUNCH_FAILED = 719,
  NOT_SUPPORTED = 801,
  CONNECTION_LOST = 999,
};
