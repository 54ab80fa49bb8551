/** Internal, shared with other modules: the sanitizer. Each checker is an observer of a launch, and keeps what it knows of memory in a {@link Shadow}. */
@NullMarked
package org.offscope.virtual.check;

import org.jspecify.annotations.NullMarked;
