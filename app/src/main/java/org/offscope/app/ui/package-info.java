/** Internal: the window: its frame here, and a package for each view. */
@NullMarked
package org.offscope.app.ui;

import org.jspecify.annotations.NullMarked;
