/** Internal: every field of the selection, with its meaning and where it was read. */
@NullMarked
package org.offscope.app.ui.inspector;

import org.jspecify.annotations.NullMarked;
