/** Internal: the box that goes to anything by its name. */
@NullMarked
package org.offscope.app.ui.jump;

import org.jspecify.annotations.NullMarked;
