/** Internal: what the command line and the window share. */
@NullMarked
package org.offscope.app.shared;

import org.jspecify.annotations.NullMarked;
