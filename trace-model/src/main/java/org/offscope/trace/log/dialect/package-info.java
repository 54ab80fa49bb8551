/** Internal: one class for each dialect of log, which turns a single line into a token. {@link LineTokenizer} lists them. */
@NullMarked
package org.offscope.trace.log.dialect;

import org.jspecify.annotations.NullMarked;
