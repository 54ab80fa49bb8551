/** Internal: the tree of images, kernels, globals and buffers. */
@NullMarked
package org.offscope.app.ui.navigator;

import org.jspecify.annotations.NullMarked;
