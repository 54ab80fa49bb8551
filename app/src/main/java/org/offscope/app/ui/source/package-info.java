/** Internal: source files, with launch counts and breakpoints in the gutter. */
@NullMarked
package org.offscope.app.ui.source;

import org.jspecify.annotations.NullMarked;
