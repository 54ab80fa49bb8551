/** The entry point, and facades of {@code app.shared} for programs that call them. No other package uses this one. */
@NullMarked
package org.offscope.app;

import org.jspecify.annotations.NullMarked;
