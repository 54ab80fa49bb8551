/** What is wrong with a run or a build: {@link Findings} applies every {@link Rule} to a trace and its images. */
@NullMarked
package org.offscope.trace.findings;

import org.jspecify.annotations.NullMarked;
