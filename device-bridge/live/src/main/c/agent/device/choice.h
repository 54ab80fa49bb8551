/* Which launches are to be captured. The variable has choices with ";" between them: all, fault, or PLACE [launch N]. */
#pragma once

#include "recording/thread.h"

/* Whether anything may be captured, so that the driver must be followed. */
bool choice_is_made(void);

bool choice_has_fault(void);

/* The variable's text if it asks for a launch whatever happens, or else null. */
const char *choice_of_launches(void);

enum wish { WISH_NONE, WISH_IF_FAULT, WISH_ALWAYS };

/* For this thread's launch, whose kernel the driver knows by a symbol. */
enum wish choice_of(const char *symbol);

/* No more of this kernel's launches are wanted. */
void choice_give_up(struct kernel *kernel);
