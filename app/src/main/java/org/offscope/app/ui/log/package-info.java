/** Internal: raw text of any size: logs and a recorded program's output. */
@NullMarked
package org.offscope.app.ui.log;

import org.jspecify.annotations.NullMarked;
