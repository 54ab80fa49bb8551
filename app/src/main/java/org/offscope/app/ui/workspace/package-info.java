/** Internal: what is open and what is selected, and the background jobs that views run. Used on the FX thread only. */
@NullMarked
package org.offscope.app.ui.workspace;

import org.jspecify.annotations.NullMarked;
