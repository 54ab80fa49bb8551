/** Internal: taking things out of the window: any table as text, any chart as a picture. */
@NullMarked
package org.offscope.app.ui.clipping;

import org.jspecify.annotations.NullMarked;
