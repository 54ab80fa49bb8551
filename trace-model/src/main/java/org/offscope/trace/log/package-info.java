/** Internal: runtime logs to events. Tokenizers turn single lines into tokens on all cores, and one parser joins the tokens in order. */
@NullMarked
package org.offscope.trace.log;

import org.jspecify.annotations.NullMarked;
