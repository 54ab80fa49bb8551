/** Internal: libomptarget's JSON to events. */
@NullMarked
package org.offscope.trace.profile;

import org.jspecify.annotations.NullMarked;
