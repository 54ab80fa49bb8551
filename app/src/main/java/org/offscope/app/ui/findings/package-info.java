/** Internal: the Findings tab, and the report for the clipboard. */
@NullMarked
package org.offscope.app.ui.findings;

import org.jspecify.annotations.NullMarked;
