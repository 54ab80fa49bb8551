/** Places in the source of the program that a kernel was compiled from. */
@NullMarked
package org.offscope.virtual.source;

import org.jspecify.annotations.NullMarked;
