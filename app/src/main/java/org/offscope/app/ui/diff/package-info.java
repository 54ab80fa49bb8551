/** Internal: the Compare tab. */
@NullMarked
package org.offscope.app.ui.diff;

import org.jspecify.annotations.NullMarked;
