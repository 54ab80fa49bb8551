/** Internal: the bytes of an input, and one {@link Importer} for each format that makes events of them. */
@NullMarked
package org.offscope.trace.importer;

import org.jspecify.annotations.NullMarked;
