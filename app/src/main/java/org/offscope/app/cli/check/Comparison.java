package org.offscope.app.cli.check;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.offscope.live.virtual.ValueDiff;
import org.offscope.trace.diff.Diff;
import org.offscope.trace.diff.TimeChange;
import org.offscope.trace.report.Subject;

/** All that {@code diff} found. {@code values} is null if none differ, or none were compared. */
record Comparison(
        Subject a,
        Subject b,
        Diff diff,
        ValueDiff.@Nullable Difference values,
        List<TimeChange> times,
        List<String> notices) {}
