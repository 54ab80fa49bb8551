/** Internal: colours, controls and wording that the views share. */
@NullMarked
package org.offscope.app.ui.common;

import org.jspecify.annotations.NullMarked;
