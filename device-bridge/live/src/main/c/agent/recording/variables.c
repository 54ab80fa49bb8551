#include "recording/variables.h"

#include "host/loader.h"
#include "host/symbols.h"
#include "recording/agent.h"

#include <stdatomic.h>
#include <stdlib.h>

/* Like the registry's nodes, these are only put in front and never freed. */
struct range {
  struct range *next;
  uintptr_t start, end;
  struct range *_Atomic known; /* Of an object: its variables so far, and the gaps between them. */
};

static struct range *_Atomic objects;

static struct range *holding(struct range *range, uintptr_t address) {
  while (range && (address < range->start || address >= range->end))
    range = range->next;
  return range;
}

static void add(struct range *_Atomic *list, uintptr_t start, uintptr_t end) {
  struct range *range = malloc(sizeof *range);
  if (!range)
    return;
  *range = (struct range){*list, start, end, NULL};
  while (!atomic_compare_exchange_weak(list, &range->next, range)) {
  }
}

void variables_add_object(const void *code) {
  struct dl_phdr_info object;
  if (holding(objects, (uintptr_t)code) || !loader_object_at(code, &object))
    return;
  for (const Elf64_Phdr *segment = object.dlpi_phdr; segment < object.dlpi_phdr + object.dlpi_phnum; segment++)
    if (segment->p_type == PT_LOAD)
      add(&objects, object.dlpi_addr + segment->p_vaddr, object.dlpi_addr + segment->p_vaddr + segment->p_memsz);
}

RARE static void look_up(struct range *object, uintptr_t address) {
  struct symbol symbol;
  symbols_find((const void *)address, &symbol);
  if (*symbol.name)
    record_variable(agent_process(), symbol.name, symbol.start, symbol.end - symbol.start);
  add(&object->known, symbol.start, symbol.end);
}

void variables_notice(uintptr_t address) {
  struct range *object = holding(objects, address);
  if (object && !holding(object->known, address))
    look_up(object, address);
}

void variables_forget(void) {
  retire(atomic_exchange(&objects, NULL));
}
