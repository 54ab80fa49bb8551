package org.offscope.live.debug;

import java.util.Objects;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.offscope.live.DebugTarget;
import org.offscope.live.DebuggerException;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Failure;
import org.offscope.trace.Trace;
import org.offscope.trace.Violation;
import org.offscope.trace.findings.Evidence;
import org.offscope.trace.findings.Finding;
import org.offscope.virtual.Place;
import org.offscope.virtual.ThreadId;
import org.offscope.virtual.inspect.Watch;
import org.offscope.virtual.source.SourceLine;

/** Takes a replay to the access that a violation or a fault of its recording tells of. */
public final class ReportedAccess {
    private ReportedAccess() {}

    /** The first piece of a finding's evidence that {@link #goTo} can reach. */
    public static OptionalInt of(Finding finding, Trace recording) {
        return finding.evidence().stream()
                .mapToInt(each -> each instanceof Evidence.Event found ? found.event() : Events.NONE)
                .filter(event -> canReach(recording, event))
                .findFirst();
    }

    private static boolean canReach(Trace recording, int event) {
        return event >= 0
                && event < recording.events().size()
                && (recording.factOf(event) instanceof Violation
                        || (recording.events().kind(event) == EventKind.ERROR
                                && recording.factOf(event) instanceof Failure failure
                                && failure.kind().isFault()))
                && recording.savedLaunches().containsKey(recording.events().id(Column.PARENT, event));
    }

    /** The thread stops before the access. A fault stops it by itself, and so does the sanitizer at a barrier. */
    public static void goTo(DebugTarget target, int event) throws DebuggerException {
        Trace recording = target.recording();
        if (!canReach(recording, event)) {
            throw new DebuggerException(
                    "event " + event
                            + " reports no access in a saved launch; 'offscope check' gives the command for each finding that has one.");
        }
        Violation violation = recording.factOf(event) instanceof Violation found ? found : null;
        if (violation != null && violation.kind() == Violation.Kind.PARTIAL_BARRIER) {
            target.requireKernelDebugger().setSanitizing(true);
        }
        target.goTo(recording.events().id(Column.PARENT, event), new Before(violation));
    }

    private record Before(@Nullable Violation violation) implements Watch {
        @Override
        public long address() {
            return violation == null ? 0 : violation.address();
        }

        @Override
        public int bytes() {
            return violation == null ? 0 : violation.bytes();
        }

        @Override
        public boolean stopsBefore(ThreadId thread, Place place, boolean isWrite) {
            Violation.Access wanted = Objects.requireNonNull(violation).access();
            SourceLine line = place.source();
            return wanted.thread().equals(new Failure.KernelThread(thread.block(), thread.thread()))
                    && (isWrite || !wanted.action().writes())
                    && (wanted.place() == null
                            || (line != null && line.line() == wanted.place().line()));
        }
    }
}
