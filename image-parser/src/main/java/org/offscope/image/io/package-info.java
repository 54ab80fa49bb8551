/** Shared with the device bridge alone: checked access to untrusted bytes, and the limits on what a file may ask for. */
@NullMarked
package org.offscope.image.io;

import org.jspecify.annotations.NullMarked;
