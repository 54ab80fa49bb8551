/** Internal: what a held launch sees: its arguments, and its buffers on the host and on the device. */
@NullMarked
package org.offscope.app.ui.values;

import org.jspecify.annotations.NullMarked;
