/* Redirects the calls that loaded objects make to a function of another object. */
#pragma once

/* Returns the function to call in place of the one with a name, or null to leave it. */
typedef void *got_replacement(const char *name);

/* Rewrites the global offset tables of the objects whose file name starts with a prefix, never the agent's own. */
void got_replace(const char *file_prefix, got_replacement *replacement);
