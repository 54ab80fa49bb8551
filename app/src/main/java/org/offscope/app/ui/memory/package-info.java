/** Internal: the Memory tab: the mapping table, one buffer's life, and the search for an address. */
@NullMarked
package org.offscope.app.ui.memory;

import org.jspecify.annotations.NullMarked;
