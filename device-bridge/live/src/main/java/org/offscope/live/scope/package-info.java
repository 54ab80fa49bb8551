/** Internal, shared with other modules: what names mean at a launch and in a thread. */
@NullMarked
package org.offscope.live.scope;

import org.jspecify.annotations.NullMarked;
