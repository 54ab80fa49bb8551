/** Internal: what the words mean and which keys do what. */
@NullMarked
package org.offscope.app.ui.help;

import org.jspecify.annotations.NullMarked;
