/** The entry point, and what the command line and the window share. No other module uses this one. */
@NullMarked
package org.offscope.app;

import org.jspecify.annotations.NullMarked;
