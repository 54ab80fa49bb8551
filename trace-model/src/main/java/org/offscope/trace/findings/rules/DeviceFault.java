package org.offscope.trace.findings.rules;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.image.DeviceImage;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Fact;
import org.offscope.trace.Failure;
import org.offscope.trace.MapType;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.findings.scan.Detector;
import org.offscope.trace.findings.scan.Draft;
import org.offscope.trace.findings.scan.RankState;
import org.offscope.trace.findings.scan.ReportedFailure;
import org.offscope.trace.findings.scan.RuleContext;
import org.offscope.trace.findings.scan.Wording;
import org.offscope.trace.memory.Buffer;

/** A kernel touched memory it must not, or trapped. */
public record DeviceFault(RuleContext context) implements Detector {
    private static final int MAX_SUSPECTS = 6;
    private static final String ENABLE_XNACK =
            "The runtime warned that the program needs unified shared memory, which is turned off. Run it with HSA_XNACK=1.";
    private static final String AMD_RUNTIME =
            " The program may be right: LLVM's runtime for AMD traps in omp_set_lock, and up to LLVM 16 it also lacks what critical, nested regions, dynamic schedules and large shared variables need.";
    private static final String NARROW_DOWN =
            " With nowait or several host threads, run the launches one at a time to find the kernel.";

    @Override
    public Stream<Finding> findings() {
        Stream<Finding> crashes = context.ranks.values().stream()
                .filter(context::mayHaveCrashedInKernel)
                .limit(1)
                .map(this::crashed);
        return Stream.concat(ReportedFailure.findings(context, Rule.DEVICE_FAULT, this::reported), crashes);
    }

    private Finding reported(ReportedFailure failure, int count) {
        return failure.report().runtime() == Failure.Reporter.VIRTUAL_DEVICE
                ? simulated(failure, count)
                : ofGpu(failure, count);
    }

    /** The virtual device knows the kernel, the thread and the buffer. */
    private Finding simulated(ReportedFailure failure, int count) {
        Failure report = failure.report();
        int launch = context.events.id(Column.PARENT, failure.event());
        List<Integer> nulls = report.kind() == Failure.Kind.NULL_POINTER ? nullArguments(launch) : List.of();
        Draft draft = failure.draft(context, report.variable() != null ? report.variable() : onlyName(nulls))
                .times(count)
                .in(context.trace.kernelOf(failure.event()))
                .cite("The launch", launch);
        nulls.forEach(item -> draft.cite("A null argument", item));
        if (report.buffer() != null && report.access() != null) {
            draft.draw(
                            Wording.variable(report.variable(), report.buffer().bytes()),
                            report.buffer().address(),
                            report.buffer().bytes())
                    .draw("fault", report.access().address(), report.access().bytes());
        }
        boolean mayBeToolchains = report.buffer() == null
                && report.kind() != Failure.Kind.EMPTY_HOSTCALL_SLOT
                && report.variable() == null
                && context.trace.dispatchOf(launch).isPresent()
                && context.images.stream().anyMatch(image -> hasBrokenRuntime(image, report.kind()));
        return draft.finish(
                Severity.ERROR,
                Draft.provenIf(!mayBeToolchains),
                "The simulated device faulted" + failure.rank().on() + ": " + report.report() + describe(nulls),
                fix(report.kind()) + (mayBeToolchains ? AMD_RUNTIME : ""));
    }

    private static boolean hasBrokenRuntime(DeviceImage image, Failure.Kind fault) {
        return image.target().isAmd()
                && image.deviceEnvironment() != null
                && (fault == Failure.Kind.TRAP
                        || image.producers().stream().anyMatch(name -> name.matches(".*clang version 1[3-6]\\..*")));
    }

    private Finding ofGpu(ReportedFailure failure, int count) {
        Failure report = failure.report();
        Failure.Range access = report.access();
        FaultAddress found = access == null ? null : FaultAddress.explain(context, failure, access.address());
        Buffer buffer = found == null ? null : found.buffer();
        FaultPrelude before = FaultPrelude.of(context, failure);
        TracedKernel named =
                Optional.ofNullable(context.trace.kernelOf(failure.event())).orElse(before.onlyKernel());
        List<Integer> suspects = inFlight(failure);
        Draft draft = failure.draft(
                        context, buffer == null ? null : buffer.name(), found == null ? Events.NONE : found.event())
                .times(count)
                .in(named);
        before.cite(draft);
        suspects.forEach(launch -> draft.cite("Possibly in flight", launch));
        if (access != null && found != null && buffer != null && buffer.bytes() > 0) {
            draft.cite("The buffer", found.event())
                    .draw(Wording.variable(buffer), found.start(), buffer.bytes())
                    .draw("fault", access.address(), 1);
        } else if (found != null) {
            draft.cite("The buffer", found.event());
        }
        String thread = report.thread() == null
                ? ""
                : "The first thread reported is block " + report.thread().block() + " thread "
                        + report.thread().thread() + ". ";
        String message = "The device faulted" + failure.rank().on() + ": " + failure.quote() + " " + thread
                + (found == null ? "" : found.sentence() + " ") + blame(named, suspects, before.kernels());
        String fix = before.xnack() != Events.NONE
                ? ENABLE_XNACK
                : found != null
                                && report.kind() != Failure.Kind.TOO_MANY_CAPTURES
                                && report.kind() != Failure.Kind.MISALIGNED
                        ? found.fix()
                        : fix(report.kind());
        return draft.finish(
                Severity.ERROR,
                Draft.provenIf(named != null),
                message,
                fix
                        + (named != null || before.xnack() != Events.NONE
                                ? ""
                                : context.lastLaunchWasCaptured() ? Wording.REPLAY : NARROW_DOWN));
    }

    private static String fix(Failure.Kind kind) {
        return switch (kind) {
            case OUT_OF_BOUNDS -> FaultAddress.CHECK_BOUNDS;
            case RELEASED -> FaultAddress.KEEP_MAPPED;
            case NULL_POINTER -> FaultAddress.MAP_NULL;
            case HOST_POINTER -> FaultAddress.MAP_THROUGH;
            case MISALIGNED ->
                "Look for a cast to a wider type, or a packed struct: a GPU needs each value aligned to its size.";
            case EMPTY_HOSTCALL_SLOT ->
                "LLVM's OpenMP plugin never fills that slot, so a GPU faults too. Call no ROCm function that needs the host; to see what it would print, add --supply-hostcall.";
            case STACK_OVERFLOW ->
                "Look for recursion that does not end, and move large local arrays into mapped memory.";
            case TOO_MANY_CAPTURES ->
                "\"Too many arguments\" means that a parallel region uses more variables than the device runtime can pass. Gather some in a struct, or use a newer LLVM.";
            case DEADLOCK -> "Every thread of a team must reach the same barriers; look for one inside a condition.";
            case TRAP -> "The kernel stopped itself, as abort and __builtin_trap do; look at what leads to this line.";
            default ->
                "Compare the kernel's indexes with the mapped sections, and check that every pointer it follows is mapped.";
        };
    }

    private String blame(@Nullable TracedKernel named, List<Integer> suspects, List<TracedKernel> listed) {
        if (named != null) {
            return "The report names the kernel " + named.label() + ".";
        } else if (!listed.isEmpty()) {
            return listed.stream()
                    .map(TracedKernel::label)
                    .distinct()
                    .collect(Collectors.joining(
                            ", ", "The runtime lists its last launches, of which the first is the likeliest: ", "."));
        } else if (suspects.isEmpty()) {
            return "The input shows no launch before it, so the kernel is unknown.";
        }
        return "Launches are asynchronous, so the kernel is not certain. Possibly in flight, the latest first: "
                + list(suspects) + ".";
    }

    private String list(List<Integer> launches) {
        return launches.stream()
                .map(launch -> Wording.kernel(context.trace, launch))
                .collect(Collectors.joining(", "));
    }

    /** The latest launch of each kernel that may still have run. A log shows no ends but for a copy back, which waits. */
    private List<Integer> inFlight(ReportedFailure failure) {
        if (!failure.rank().openLaunches.isEmpty()) {
            return failure.rank().openLaunches.reversed();
        }
        Map<Integer, Integer> byKernel = new LinkedHashMap<>();
        // Another thread's copy says nothing about this one's kernel.
        boolean copiesWait = context.linesKeepOrder();
        for (int event = failure.event() - 1; event >= 0 && byKernel.size() < MAX_SUSPECTS; event--) {
            EventKind kind = context.events.kind(event);
            if (context.trace.laneOf(event).rank() != failure.rank().number) {
                continue;
            }
            if (kind == EventKind.LAUNCH) {
                byKernel.putIfAbsent(context.events.id(Column.KERNEL, event), event);
            } else if (kind == EventKind.COPY_FROM_DEVICE && copiesWait && !byKernel.isEmpty()) {
                break;
            }
        }
        return List.copyOf(byKernel.values());
    }

    /** On the host plugin a kernel's fault is the process's own. */
    private Finding crashed(RankState rank) {
        Fact.Crash crash = rank.crash;
        List<Integer> suspects =
                crash != null && rank.openLaunches.contains(crash.event()) ? List.of(crash.event()) : rank.openLaunches;
        boolean certain = suspects.size() == 1 && (crash == null || crash.code() == Fact.Crash.Code.KERNEL);
        int launch = suspects.getLast();
        List<Integer> nulls = nullArguments(launch);
        Draft draft = new Draft(Rule.DEVICE_FAULT, onlyName(nulls), context.trace.locationOf(launch))
                .in(context.trace.kernelOf(launch));
        suspects.forEach(open -> draft.cite("In flight", open));
        nulls.forEach(item -> draft.cite("A null argument", item));
        String where = certain
                ? " inside " + Wording.launch(context.trace, launch)
                : " while these kernels were in flight: " + list(suspects);
        return draft.finish(
                Severity.ERROR,
                Draft.provenIf(certain),
                "The program was killed by " + Wording.signal(context.signalOf(rank)) + rank.on() + where + "."
                        + describe(nulls),
                "Check the pointers and indexes that the kernel uses." + Wording.holdAt(context.trace, launch));
    }

    private List<Integer> nullArguments(int launch) {
        List<Integer> items =
                launch == Events.NONE ? List.of() : context.itemsOf(context.events.id(Column.PARENT, launch));
        return items.stream()
                .filter(item -> context.events.get(Column.HOST_ADDRESS, item) == 0
                        && context.events.get(Column.BYTES, item) % Long.BYTES == 0)
                .toList();
    }

    /** A value that is 0 may be a number, so only a single pointer is taken for the culprit. */
    private @Nullable String onlyName(List<Integer> nulls) {
        List<Integer> pointers = nulls.stream()
                .filter(item -> !context.typeOf(item).has(MapType.LITERAL))
                .toList();
        return pointers.size() == 1 ? context.trace.nameOf(pointers.getFirst()) : null;
    }

    private String describe(List<Integer> nulls) {
        return nulls.isEmpty()
                ? ""
                : nulls.stream()
                        .map(item -> Objects.requireNonNullElse(context.trace.nameOf(item), "one without a name"))
                        .collect(Collectors.joining(", ", " Arguments that are null or 0: ", "."));
    }
}
