package org.offscope.trace.findings.scan;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.offscope.image.DeviceImage;
import org.offscope.image.Kernel;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.Trace;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.Units;
import org.offscope.trace.findings.Confidence;
import org.offscope.trace.findings.Evidence;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.findings.Severity;

/** A finding that is still gathering its repeats. */
public final class Draft {
    private static final int MAX_EVIDENCE = 8;

    private final Rule rule;
    private final @Nullable String variable;
    private final @Nullable SourceLocation location;
    private final List<Evidence> evidence = new ArrayList<>();
    private final List<Finding.Range> ranges = new ArrayList<>();
    private @Nullable String kernel;
    private long count;
    private long bytes = Events.ABSENT;
    private long nanos = Events.ABSENT;
    private long largest;

    /** Whether its place is a {@code target update}. */
    boolean isUpdate;

    public Draft(Rule rule, @Nullable String variable, @Nullable SourceLocation location) {
        this.rule = rule;
        this.variable = variable;
        this.location = location;
    }

    /** Counts one repeat of that size, which may be absent. */
    public Draft repeat(long size) {
        count++;
        largest = Math.max(largest, size);
        return addBytes(size);
    }

    public Draft times(long repeats) {
        count += repeats;
        return this;
    }

    public Draft addBytes(long size) {
        bytes = sum(bytes, size);
        return this;
    }

    /** Adds an operation's time. A simulated device's times say nothing about a real one. */
    public Draft addTimeOf(Trace trace, int event) {
        // An inferred release is placed at its construct's launch, whose time is not saved.
        if (!trace.isSimulated() && trace.events().kind(event) != EventKind.LAUNCH) {
            nanos = sum(nanos, trace.events().get(Column.DURATION_NANOS, event));
        }
        return this;
    }

    private static long sum(long total, long more) {
        if (more < 0) {
            return total;
        }
        long sum = Math.max(0, total) + more;
        return sum < 0 ? Long.MAX_VALUE : sum;
    }

    public Draft cite(String role, int event) {
        boolean wanted = event != Events.NONE && evidence.size() < MAX_EVIDENCE;
        if (wanted
                && evidence.stream().noneMatch(known -> known instanceof Evidence.Event old && old.event() == event)) {
            evidence.add(new Evidence.Event(role, event));
        }
        return this;
    }

    public Draft cite(String role, DeviceImage image, @Nullable Kernel of) {
        if (evidence.size() < MAX_EVIDENCE) {
            evidence.add(new Evidence.Image(role, image, of));
        }
        return this;
    }

    public Draft in(@Nullable TracedKernel traced) {
        kernel = traced == null || traced.name() == null ? kernel : traced.label();
        return this;
    }

    public Draft draw(String label, long address, long size) {
        ranges.add(new Finding.Range(label, address, size));
        return this;
    }

    public @Nullable SourceLocation location() {
        return location;
    }

    public long count() {
        return count;
    }

    public long bytes() {
        return Math.max(0, bytes);
    }

    public boolean isIdentified() {
        return variable != null || location != null || kernel != null;
    }

    /** The size of the largest single repeat. */
    public long largest() {
        return largest;
    }

    /** Of two fixes, the one that fits the construct at its place. */
    public String fix(String forMap, String forUpdate) {
        return isUpdate ? forUpdate : forMap;
    }

    /** The time that a fix would save, or where that is not known, a guess for a PCIe link. */
    public long likelyNanos() {
        return nanos != Events.ABSENT ? nanos : Causes.guessNanos(count, bytes());
    }

    public boolean isTimed() {
        return nanos != Events.ABSENT;
    }

    /** The variable as the subject of a sentence. */
    public String name() {
        return Wording.variable(variable, largest);
    }

    /** A sentence on what the fix of a waste finding saves. */
    public String saving() {
        String time = nanos == Events.ABSENT ? "" : " and " + Units.duration(nanos);
        return " That would save up to " + Units.bytes(bytes()) + time + ".";
    }

    public Finding finish(Severity severity, Confidence confidence, String message, String fix) {
        return new Finding(
                rule,
                severity,
                confidence,
                variable,
                location,
                kernel,
                Math.max(1, count),
                optional(bytes),
                optional(nanos),
                message,
                fix,
                evidence,
                ranges);
    }

    private static OptionalLong optional(long value) {
        return value == Events.ABSENT ? OptionalLong.empty() : OptionalLong.of(value);
    }

    public static Confidence provenIf(boolean proven) {
        return proven ? Confidence.PROVEN : Confidence.SUSPECTED;
    }
}
