/* The numbers of the recording format, which docs/recording-format.md specifies. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "recordings are written through native words");

#define FORMAT_MAGIC "\211OFFSCP\n"
#define FORMAT_VERSION 1

struct file_header {
  char magic[8];
  uint32_t version;
  uint32_t header_size;
  _Atomic uint64_t end;
  _Atomic uint64_t allocated;
  uint64_t run_token;
  _Atomic uint32_t last_id;
  _Atomic uint32_t stop_errno;
  uint32_t interruption; /* Written by the debugger alone. */
  uint32_t reserved[3];
};

/* A record's first word: | complete:1 | payload words:23 | type:8 | */
#define RECORD_COMPLETE 0x80000000u
#define RECORD_LENGTH_SHIFT 8
#define RECORD_LONG_LENGTH 0x7fffffu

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

  RECORD_SAMPLE = 24,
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

enum { PROCESS_ATTACHED_LATE = 1, PROCESS_VIRTUAL_DEVICE = 2 };

enum { SITE_GCC = 1, SITE_HIDDEN_ARGUMENT = 2, SITE_NOWAIT = 4 };

enum { LAUNCH_OUTPUT_IN_STEP = 1, LAUNCH_PRESUMED = 2 };

/* What reports the real launches, copies and allocations, below the entry points. */
enum layer { LAYER_SILENT, LAYER_OMPT, LAYER_LLVM_PLUGIN, LAYER_GCC_PLUGIN, LAYER_NO_DEVICE };

enum sample_kind {
  SAMPLE_SENT = 1,
  SAMPLE_SENT_CHANGED,
  SAMPLE_SENT_UNCHANGED,
  SAMPLE_RECEIVED,
  SAMPLE_RECEIVED_UNCHANGED,
  SAMPLE_STALE,
  SAMPLE_LOST,
};

enum operation_kind {
  OPERATION_ALLOCATE = 1,
  OPERATION_TO_DEVICE,
  OPERATION_FROM_DEVICE,
  OPERATION_RELEASE,
  OPERATION_ON_DEVICE,
  OPERATION_LOAD_IMAGE,
};
