/** Internal: the Image tab: DebugKind verdicts, device environment, globals and damaged parts of the selected image. */
@NullMarked
package org.offscope.app.ui.image;

import org.jspecify.annotations.NullMarked;
