/** Internal: the first tab: what the open files amount to. */
@NullMarked
package org.offscope.app.ui.overview;

import org.jspecify.annotations.NullMarked;
