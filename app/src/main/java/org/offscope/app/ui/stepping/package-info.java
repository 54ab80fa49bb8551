/** Internal: stepping through kernels on the virtual device, and replaying a recording's launches. */
@NullMarked
package org.offscope.app.ui.stepping;

import org.jspecify.annotations.NullMarked;
