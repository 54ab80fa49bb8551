/** Internal: the detectors, one or two for each rule. {@link Rules} lists them. */
@NullMarked
package org.offscope.trace.findings.rules;

import org.jspecify.annotations.NullMarked;
