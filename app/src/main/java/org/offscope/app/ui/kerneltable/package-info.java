/** Internal: the All kernels tab: every kernel of every open image, to sort and filter. */
@NullMarked
package org.offscope.app.ui.kerneltable;

import org.jspecify.annotations.NullMarked;
