/* The numbers of the recording format, which docs/recording-format.md specifies. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "recordings are written through native words");

#define FORMAT_MAGIC "\211OFFSCP\n"
#define FORMAT_VERSION 1

struct header {
  char magic[8];
  uint32_t version;
  uint32_t first_record;
  _Atomic uint64_t end;
  _Atomic uint64_t allocated;
  _Atomic uint64_t run_token; /* Never 0. */
  _Atomic uint32_t last_id;
  _Atomic uint32_t stop_errno;
  uint32_t interruption; /* Written by the debugger alone. */
  uint32_t rank;         /* Plus one, so that 0 means none. */
  uint32_t reserved[2];
};

enum { INTERRUPTION_KILLED = 1, INTERRUPTION_DETACHED, INTERRUPTION_SAVED_EARLY };

/* A record's first word: | complete:1 | payload words:23 | type:8 | */
#define WORD_BYTES 4
#define HEAD_COMPLETE 0x80000000u
#define HEAD_LENGTH_SHIFT 8
#define HEAD_LONG_LENGTH 0x7fffffu
#define HEAD_TYPE_MASK 0xffu

enum record_type {
  RECORD_PADDING,
  RECORD_COMMAND,
  RECORD_PROCESS,
  RECORD_THREAD,
  RECORD_IMAGE,
  RECORD_KERNEL,
  RECORD_GLOBAL,
  RECORD_SITE,
  RECORD_LAYER,
  RECORD_DEBUG_KIND_ASKED,
  RECORD_EXIT,
  RECORD_OUTPUT,
  RECORD_NOTICE,
  RECORD_GRID,
  RECORD_VARIABLE,
  RECORD_DEVICE_TIME,
  RECORD_DEBUG_BYTES,
  RECORD_CODE,
  RECORD_CRASH,

  RECORD_SAMPLE = 24,
  RECORD_TASK,
  RECORD_DISPATCH,
  RECORD_CAPTURE,
  RECORD_REGION_BEGIN = 32,
  RECORD_REGION_END,
  RECORD_LAUNCH_BEGIN,
  RECORD_LAUNCH_END,
  RECORD_OPERATION_BEGIN,
  RECORD_OPERATION_END,
  RECORD_FALLBACK,
  RECORD_DEBUG_KIND_WRITTEN,
  RECORD_DEVICE = 64,
};

enum construct { CONSTRUCT_TARGET, CONSTRUCT_DATA_BEGIN, CONSTRUCT_DATA_END, CONSTRUCT_UPDATE };

enum { PROCESS_ATTACHED_LATE = 1, PROCESS_VIRTUAL_DEVICE = 2, PROCESS_CONTENTS = 4 };

enum { SITE_GCC = 1, SITE_HIDDEN_FIRST = 2, SITE_NOWAIT = 4, SITE_HIDDEN_LAST = 8 };

enum { LAUNCH_OUTPUT_IN_STEP = 1, LAUNCH_PRESUMED = 2 };

/* What the end of a launch or a copy says about the device's work. */
enum completion {
  COMPLETION_DONE,   /* It was done inside the call. */
  COMPLETION_QUEUED, /* It was only queued, and its time will never be known. */
  COMPLETION_TIMED,  /* A RECORD_DEVICE_TIME follows once the device has done it. */
};

/* What the thread that took a fatal signal was running. */
enum crash_place { CRASH_UNKNOWN, CRASH_IN_KERNEL, CRASH_IN_HOST_CODE };

/* What reports the real launches, copies and allocations, below the entry points. */
enum layer { LAYER_SILENT, LAYER_OMPT, LAYER_LLVM_PLUGIN, LAYER_GCC_PLUGIN, LAYER_NO_DEVICE, LAYER_HIP };

enum sample_kind {
  SAMPLE_SENT = 1,
  SAMPLE_SENT_CHANGED,
  SAMPLE_SENT_UNCHANGED,
  SAMPLE_RECEIVED,
  SAMPLE_RECEIVED_UNCHANGED,
  SAMPLE_STALE,
  SAMPLE_LOST,
  SAMPLE_OVERRUN,
};

/* What a thread does with the task of a nowait construct. A serial one is made outside all parallel regions. */
enum task_step { TASK_CREATED, TASK_CREATED_SERIAL, TASK_RUNS, TASK_WAITS, TASK_EXITS };

/* The parts of a captured launch. */
enum capture_part {
  CAPTURE_LAUNCH,
  CAPTURE_IMAGE,
  CAPTURE_KERNEL,
  CAPTURE_SHAPE,
  CAPTURE_ARGUMENTS,
  CAPTURE_VARIABLE,
  CAPTURE_BLOCK,
  CAPTURE_OMITTED,
  CAPTURE_BEFORE,
  CAPTURE_WHOLE,
  CAPTURE_AFTER,
  CAPTURE_RESULT_WHOLE,
};

enum { CAPTURE_PIECE_BYTES = 1048576 };

enum operation_kind {
  OPERATION_ALLOCATE = 1,
  OPERATION_TO_DEVICE,
  OPERATION_FROM_DEVICE,
  OPERATION_RELEASE,
  OPERATION_ON_DEVICE,
  OPERATION_LOAD_IMAGE,
};
