package org.offscope.app.ui.workspace;

import org.offscope.trace.timeline.Timeline;

/** A stretch of a timeline, and what it is called. */
public record TimeRange(Timeline timeline, long from, long to, String label) {}
