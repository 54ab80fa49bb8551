/** Internal: running and controlling a program: the debugger's state, its switches, dialogs and console. */
@NullMarked
package org.offscope.app.ui.live;

import org.jspecify.annotations.NullMarked;
