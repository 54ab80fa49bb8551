/** Internal: the Kernel tab: argument layout, environment, launch geometry and resources of the selected kernel. */
@NullMarked
package org.offscope.app.ui.kernel;

import org.jspecify.annotations.NullMarked;
