package org.offscope.live.virtual;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.offscope.live.DebuggerException;
import org.offscope.live.HeldLaunch;
import org.offscope.live.expression.Expression;
import org.offscope.live.expression.Term;
import org.offscope.live.scope.Element;
import org.offscope.live.scope.LaunchScope;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.Fact;
import org.offscope.trace.Progress;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.Trace;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.memory.Step;
import org.offscope.trace.recording.OpenLaunch;
import org.offscope.trace.source.Symbols;
import org.offscope.virtual.KernelRun;
import org.offscope.virtual.Launch;
import org.offscope.virtual.Memory;
import org.offscope.virtual.Place;
import org.offscope.virtual.ThreadId;
import org.offscope.virtual.inspect.Watch;
import org.offscope.virtual.inspect.Write;
import org.offscope.virtual.source.SourceLine;

/** The writes to one element in a recording, found by running again the launches that wrote near it. */
public final class History {
    private static final int MOST_WRITES = 1_000_000;
    private static final long SLICE_INSTRUCTIONS = 1 << 24;
    private static final long COPIES = EventKind.mask(EventKind.COPY_TO_DEVICE, EventKind.COPY_ON_DEVICE);

    /**
     * One write.
     *
     * @param event the launch or the copy
     * @param writer null for a copy
     * @param old null where the recording does not tell, as is {@code value}
     */
    public record Entry(
            int event,
            @Nullable Writer writer,
            @Nullable SourceLocation location,
            @Nullable String old,
            @Nullable String value) {}

    /**
     * A kernel's thread.
     *
     * @param launch its number in the recording, from 1
     * @param earlier how many writes to the element, which lay at {@code address}, came before in that launch
     */
    public record Writer(int launch, TracedKernel kernel, ThreadId thread, long address, int earlier) {}

    private final Trace trace;
    private final Element element;
    private final List<Entry> entries = new ArrayList<>();
    private final Set<String> notices = new LinkedHashSet<>();
    private int replayed;
    private int latestUnsaved = Events.NONE;

    /** Where the element lay last, and what it held then; null if that is not known. */
    private long address;

    private @Nullable MemorySegment held;

    private History(Trace trace, Element element) {
        this.trace = trace;
        this.element = element;
    }

    /** Gives an expression the meaning that it has at the first of some launch events where it has one. */
    public static History of(Symbols symbols, Expression expression, List<Integer> launches, Progress progress)
            throws IOException {
        Trace trace = symbols.trace();
        IOException refusal = null;
        Set<Integer> tried = new HashSet<>();
        try (SavedLaunches saved = new SavedLaunches(trace)) {
            MappingCursor cursor = new MappingCursor();
            for (int event : launches) {
                if (!trace.savedLaunches().containsKey(event)
                        || !tried.add(trace.events().id(Column.KERNEL, event))) {
                    continue;
                }
                LaunchScope scope = new LaunchScope(
                        memoryOf(saved.restore(event), trace, event, cursor), symbols, () -> saved.numberOf(event));
                Element element;
                try {
                    element = Element.of(expression.locate(scope), scope);
                } catch (IOException failure) {
                    // That a kernel lacks the name says the least.
                    refusal = refusal == null || !(failure instanceof Term.Unknown) ? failure : refusal;
                    continue;
                }
                return of(trace, element, event, progress);
            }
        }
        throw refusal instanceof Term.Unknown unknown
                ? new DebuggerException("no launch has a variable '" + unknown.name()
                        + "' whose type is known; compile with -g, and keep the program's file where it was.")
                : refusal != null ? refusal : noLaunches();
    }

    private static DebuggerException noLaunches() {
        return new DebuggerException(
                "a history needs saved launches; run the program with --device virtual, and let a launch finish.");
    }

    /** {@code event} is any of the process that has the element. */
    public static History of(Trace trace, Element element, int event, Progress progress) throws IOException {
        if (trace.savedLaunches().isEmpty()) {
            throw noLaunches();
        }
        History history = new History(trace, element);
        history.follow(trace.addressSpaceOf(event), progress);
        return history;
    }

    static HeldLaunch memoryOf(Launch launch, Trace trace, int event, MappingCursor cursor) {
        return new KernelMemory(launch, new LaunchContext(trace, event), cursor, null, new KernelMemory.Access() {})
                .heldLaunch();
    }

    /** Oldest first. */
    public List<Entry> entries() {
        return Collections.unmodifiableList(entries);
    }

    /** Sentences on what may be missing. */
    public List<String> notices() {
        return List.copyOf(notices);
    }

    /** How many launches were run again. */
    public int replayed() {
        return replayed;
    }

    /** What stops a replay of a write's launch just before that write. */
    public Watch before(Writer writer) {
        return new Watch() {
            private int seen;

            @Override
            public long address() {
                return writer.address;
            }

            @Override
            public int bytes() {
                return element.located().bytes();
            }

            @Override
            public boolean stopsBefore(ThreadId thread, Place place, boolean isWrite) {
                return isWrite && seen++ == writer.earlier;
            }
        };
    }

    private void follow(int process, Progress progress) throws IOException {
        int end = trace.events().size();
        List<Integer> launches = Replay.launchesOf(trace);
        MappingCursor cursor = new MappingCursor();
        int from = 0;
        try (SavedLaunches saved = new SavedLaunches(trace)) {
            for (int i = 0; i < launches.size() && entries.size() < MOST_WRITES; i++) {
                int event = launches.get(i);
                long done = i;
                Runnable report = () -> progress.report(done, launches.size());
                report.run();
                boolean isYetToRun = i == launches.size() - 1
                        && !trace.savedLaunches().containsKey(event)
                        && trace.events().get(Column.ENDED, event) != 1;
                if (trace.addressSpaceOf(event) != process || isYetToRun) {
                    continue;
                }
                if (!trace.savedLaunches().containsKey(event)) {
                    notices.add("Some launches were not saved, and their writes are missing.");
                    held = null;
                    latestUnsaved = event;
                    continue;
                }
                Launch launch = saved.restore(event);
                Memory memory = launch.kernel().program().memory();
                long now = element.addressIn(
                                memoryOf(launch, trace, event, cursor).mappings())
                        .orElse(0);
                if (memory.holds(now, element.located().bytes())) {
                    addCopies(
                            process,
                            from,
                            event,
                            now,
                            MemorySegment.ofArray(
                                    memory.read(now, element.located().bytes())));
                    from = event;
                    if (!(trace.factOf(event) instanceof Fact.Written written)
                            || written.touches(now, element.located().bytes())
                            || !Memory.isDeviceAddress(now)) {
                        replay(launch, event, i + 1, report);
                    }
                }
            }
        }
        addCopies(process, from, Math.max(from, end), address, null);
    }

    /** Those before a launch that finds {@code found} at {@code now}. */
    private void addCopies(int process, int from, int to, long now, @Nullable MemorySegment found) {
        Events events = trace.events();
        List<Integer> copies = new ArrayList<>();
        for (int copy = events.find(COPIES, from, to); copy < to; copy = events.find(COPIES, copy + 1, to)) {
            if (trace.addressSpaceOf(copy) == process && (covers(copy, now) || covers(copy, address))) {
                copies.add(copy);
            }
        }
        for (int copy : copies) {
            MemorySegment old = covers(copy, address) ? held : null;
            held = copy == copies.getLast() && copy > latestUnsaved && covers(copy, now) ? found : null;
            entries.add(new Entry(copy, null, Step.placeOf(trace, copy), print(old), print(held)));
        }
        if (copies.isEmpty() && now == address && held != null && found != null && held.mismatch(found) >= 0) {
            notices.add(
                    "A launch found another value than these writes leave. Blocks that race can come out differently in a replay, and a debugger's 'set' is not listed.");
        }
        address = now;
        held = found;
    }

    private boolean covers(int copy, long wanted) {
        long start = trace.events().get(Column.DEVICE_ADDRESS, copy);
        return wanted != 0
                && start != Events.ABSENT
                && wanted < start + trace.events().get(Column.BYTES, copy)
                && start < wanted + element.located().bytes();
    }

    private @Nullable String print(@Nullable MemorySegment bytes) {
        return bytes == null ? null : element.located().print(bytes);
    }

    private void replay(Launch launch, int event, int number, Runnable report) {
        replayed++;
        TracedKernel kernel = OpenLaunch.of(trace, event).kernel();
        int first = entries.size();
        try (KernelRun run = new KernelRun(launch, _ -> {})) {
            run.stops().setWatches(List.of(new Watch() {
                @Override
                public long address() {
                    return address;
                }

                @Override
                public int bytes() {
                    return element.located().bytes();
                }

                @Override
                public boolean written(Write write) {
                    SourceLine line = write.place().source();
                    held = write.after();
                    if (entries.size() < MOST_WRITES) {
                        entries.add(new Entry(
                                event,
                                new Writer(number, kernel, write.thread(), address, entries.size() - first),
                                line == null ? null : new SourceLocation(line.file(), line.line(), 0),
                                print(write.before()),
                                print(held)));
                    }
                    return false;
                }
            }));
            while (entries.size() < MOST_WRITES && run.advance(SLICE_INSTRUCTIONS) == KernelRun.Progress.RUNNING) {
                report.run();
            }
        }
        if (entries.size() >= MOST_WRITES) {
            notices.add("A history ends after its first 1,000,000 writes.");
        }
    }
}
