/** Internal: the Timeline tab's Profile page. */
@NullMarked
package org.offscope.app.ui.profile;

import org.jspecify.annotations.NullMarked;
