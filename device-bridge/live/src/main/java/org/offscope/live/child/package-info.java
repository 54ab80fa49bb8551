/** Internal: other processes and their memory, and native calls that may crash, hang or confuse the JVM. */
@NullMarked
package org.offscope.live.child;

import org.jspecify.annotations.NullMarked;
