/** Internal: the device runtime's function trace as a tree, an icicle chart and counts. */
@NullMarked
package org.offscope.app.ui.calls;

import org.jspecify.annotations.NullMarked;
