package org.offscope.live.virtual;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.offscope.live.Mapping;
import org.offscope.live.expression.Part;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Fact;
import org.offscope.trace.Progress;
import org.offscope.trace.Trace;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.Units;
import org.offscope.trace.recording.OpenLaunch;
import org.offscope.virtual.Memory;

/** Finds where the device's values part in two recordings, by running their saved launches again side by side. */
public final class ValueDiff {

    private static final long COPIES = EventKind.mask(EventKind.COPY_TO_DEVICE, EventKind.COPY_ON_DEVICE);

    /**
     * The first buffer that differs.
     *
     * @param launch its number in both recordings, from 1
     * @param isInput whether the host had sent the difference before that launch, rather than the launch making it
     */
    public record Difference(
            int launch, TracedKernel kernel, boolean isInput, String variable, BufferDiff.Result elements) {}

    private final Side a;
    private final Side b;
    private final double tolerance;
    private final Set<String> notices = new LinkedHashSet<>();
    private @Nullable Difference made;

    /** The differences that the host has sent. A kernel may yet overwrite one, as it does the garbage in an array for results. */
    private final SequencedMap<List<Object>, Difference> sent = new LinkedHashMap<>();

    /** One recording's first process, at one of its launches. */
    private static final class Side {
        final Trace trace;
        final SavedMemory saved;
        final List<Integer> launches;

        Side(SavedMemory saved) {
            trace = saved.trace();
            this.saved = saved;
            int process = trace.addressSpaceOf(trace.savedLaunches().firstKey());
            launches = Replay.launchesOf(trace).stream()
                    .filter(event -> trace.addressSpaceOf(event) == process)
                    .toList();
        }

        State restore(int index) throws IOException {
            SavedMemory.Before before = saved.before(launches.get(index));
            Map<List<Object>, Mapping> buffers = new LinkedHashMap<>();
            Map<String, Integer> seen = new HashMap<>();
            for (Mapping each : before.scope().mappings().stream()
                    .sorted(Comparator.comparingLong(Mapping::deviceAddress))
                    .toList()) {
                String name = Mapping.baseName(Objects.toString(each.name(), ""));
                buffers.put(List.of(name, seen.merge(name, 1, Integer::sum)), each);
            }
            return new State(before, buffers);
        }

        /** Whether the host copied to a buffer just before a launch. */
        boolean wasSent(int index, Mapping buffer) {
            Events events = trace.events();
            int end = launches.get(index);
            for (int copy = events.find(COPIES, index == 0 ? 0 : launches.get(index - 1), end);
                    copy < end;
                    copy = events.find(COPIES, copy + 1, end)) {
                if (Long.compareUnsigned(
                                events.get(Column.DEVICE_ADDRESS, copy) - buffer.deviceAddress(), buffer.bytes())
                        < 0) {
                    return true;
                }
            }
            return index == 0 && buffer.global();
        }

        boolean wrote(int index, Mapping buffer) {
            return index >= 0
                    && (!(trace.factOf(launches.get(index)) instanceof Fact.Written written)
                            || written.touches(buffer.deviceAddress(), buffer.bytes()));
        }

        TracedKernel kernel(int index) {
            return OpenLaunch.of(trace, launches.get(index)).kernel();
        }
    }

    /** The buffers are known by their names, and among those of one name, by their order. */
    private record State(SavedMemory.Before before, Map<List<Object>, Mapping> buffers) {
        MemorySegment bytesOf(Mapping buffer) {
            Memory memory = before.launch().kernel().program().memory();
            return memory.holds(buffer.deviceAddress(), buffer.bytes())
                    ? memory.view(buffer.deviceAddress(), buffer.bytes(), false)
                    : MemorySegment.NULL;
        }
    }

    private ValueDiff(Side a, Side b, double tolerance) {
        this.a = a;
        this.b = b;
        this.tolerance = tolerance;
    }

    /** Whether both have the launches that a comparison needs. */
    public static boolean isPossible(Trace a, Trace b) {
        return !a.savedLaunches().isEmpty() && !b.savedLaunches().isEmpty();
    }

    /** See {@link BufferDiff} for the tolerance. */
    public static ValueDiff of(Trace a, Trace b, double tolerance, Progress progress) throws IOException {
        try (SavedMemory inA = new SavedMemory(a);
                SavedMemory inB = new SavedMemory(b)) {
            ValueDiff diff = new ValueDiff(new Side(inA), new Side(inB), tolerance);
            diff.search(progress);
            return diff;
        }
    }

    public Optional<Difference> first() {
        return sent.values().stream().findFirst().or(() -> Optional.ofNullable(made));
    }

    /** Sentences on what was not compared. */
    public List<String> notices() {
        return List.copyOf(notices);
    }

    private void search(Progress progress) throws IOException {
        int count = Math.min(a.launches.size(), b.launches.size());
        for (int i = 0; i < count && made == null; i++) {
            if (!a.trace.savedLaunches().containsKey(a.launches.get(i))
                    || !b.trace.savedLaunches().containsKey(b.launches.get(i))) {
                notices.add("Values are compared only up to launch " + (i + 1) + ", which was not saved.");
                return;
            } else if (!functionOf(a.kernel(i)).equals(functionOf(b.kernel(i)))) {
                notices.add("Values are compared only up to launch " + (i + 1)
                        + ", where the runs have different kernels.");
                return;
            }
            long done = i;
            compare(i, () -> progress.report(done, count));
        }
    }

    private static String functionOf(TracedKernel kernel) {
        return kernel.name() == null ? "" : Objects.toString(kernel.name().function(), "");
    }

    /** A race may have come out differently in the recorded run than in its replay, so what a launch wrote is looked at again before the next. */
    private void compare(int index, Runnable report) throws IOException {
        report.run();
        State inA = a.restore(index);
        State inB = b.restore(index);
        List<Pair> pairs = inA.buffers.entrySet().stream()
                .filter(each -> inB.buffers.containsKey(each.getKey()))
                .map(each -> new Pair(each.getKey(), inA, inB))
                .toList();
        for (Pair pair : pairs) {
            if (a.wasSent(index, pair.inA()) || b.wasSent(index, pair.inB())) {
                differenceOf(pair, index, true)
                        .ifPresentOrElse(found -> sent.putIfAbsent(pair.key, found), () -> sent.remove(pair.key));
            } else if (made == null && (a.wrote(index - 1, pair.inA()) || b.wrote(index - 1, pair.inB()))) {
                made = differenceOf(pair, index - 1, false).orElse(null);
            }
        }
        if (made != null) {
            sent.values().removeIf(found -> found.launch > index);
            return;
        }
        inA.before.run(report);
        inB.before.run(report);
        for (Pair pair : pairs) {
            if (a.wrote(index, pair.inA()) || b.wrote(index, pair.inB())) {
                differenceOf(pair, index, false)
                        .ifPresentOrElse(found -> made = made == null ? found : made, () -> sent.remove(pair.key));
            }
        }
    }

    private record Pair(List<Object> key, State a, State b) {
        Mapping inA() {
            return Objects.requireNonNull(a.buffers.get(key));
        }

        Mapping inB() {
            return Objects.requireNonNull(b.buffers.get(key));
        }
    }

    private Optional<Difference> differenceOf(Pair pair, int index, boolean isInput) {
        Mapping one = pair.inA();
        String name = Objects.requireNonNullElse(one.name(), "an unnamed buffer of " + Units.bytes(one.bytes()));
        if (one.bytes() != pair.inB().bytes()) {
            notices.add("The values of " + name + " are not compared, as its sizes differ.");
            return Optional.empty();
        }
        return new BufferDiff(pair.a.bytesOf(one), pair.b.bytesOf(pair.inB()), one.deviceAddress(), tolerance)
                .compare(
                        name,
                        () -> Optional.ofNullable(one.name())
                                .flatMap(section -> Part.covering(
                                        section, pair.a.before.scope(), one.deviceAddress(), one.bytes())))
                .map(found -> new Difference(index + 1, b.kernel(index), isInput, name, found));
    }
}
