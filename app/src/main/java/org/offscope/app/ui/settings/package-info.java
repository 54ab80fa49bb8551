/** Internal: what the window remembers from one start to the next, in the user's XDG folders. */
@NullMarked
package org.offscope.app.ui.settings;

import org.jspecify.annotations.NullMarked;
