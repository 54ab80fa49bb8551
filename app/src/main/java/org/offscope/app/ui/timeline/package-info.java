/** Internal: the Timeline tab: operations by lane, and device memory in use. */
@NullMarked
package org.offscope.app.ui.timeline;

import org.jspecify.annotations.NullMarked;
