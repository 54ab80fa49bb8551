/** Internal: the table of all events. */
@NullMarked
package org.offscope.app.ui.events;

import org.jspecify.annotations.NullMarked;
