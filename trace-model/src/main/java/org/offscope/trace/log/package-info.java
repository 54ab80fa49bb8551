/** Internal: the pipeline for logs. It cuts a text into lines, has them tokenized on all cores, and deals the tokens out to a parser for each process. */
@NullMarked
package org.offscope.trace.log;

import org.jspecify.annotations.NullMarked;
