/** Internal: runs native calls that may crash, hang or confuse the JVM in a process of their own. */
@NullMarked
package org.offscope.live.child;

import org.jspecify.annotations.NullMarked;
