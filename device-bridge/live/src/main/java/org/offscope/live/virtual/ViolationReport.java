package org.offscope.live.virtual;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SequencedMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.live.Mapping;
import org.offscope.live.expression.Part;
import org.offscope.live.expression.Scope;
import org.offscope.live.scope.LaunchScope;
import org.offscope.live.scope.ThreadScope;
import org.offscope.trace.Column;
import org.offscope.trace.Events;
import org.offscope.trace.Failure;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.Units;
import org.offscope.trace.Violation;
import org.offscope.trace.recording.OpenLaunch;
import org.offscope.virtual.Launch;
import org.offscope.virtual.Place;
import org.offscope.virtual.Program;
import org.offscope.virtual.Region;
import org.offscope.virtual.check.Issue;
import org.offscope.virtual.check.Reporter;
import org.offscope.virtual.inspect.StackFrame;
import org.offscope.virtual.inspect.Variable;
import org.offscope.virtual.source.SourceLine;

/** Gives what the sanitizer finds in one launch the user's names. The recording is read only when that needs it. */
final class ViolationReport implements Reporter {
    @FunctionalInterface
    interface Source<T> {
        T get() throws IOException;
    }

    private static final int LARGEST_ENVIRONMENT = 64;

    private final Launch launch;
    private final Program program;
    private final Source<LaunchScope> scope;
    private final Source<LaunchContext> context;
    private final Predicate<Violation> sink;
    private final Consumer<String> notices;

    /** {@code sink} returns whether to stop. */
    ViolationReport(
            Launch launch,
            Source<LaunchScope> scope,
            Source<LaunchContext> context,
            Consumer<String> notices,
            Predicate<Violation> sink) {
        this.notices = notices;
        this.launch = launch;
        program = launch.kernel().program();
        this.scope = scope;
        this.context = context;
        this.sink = sink;
    }

    private static <T> T get(Source<T> source) {
        try {
            return source.get();
        } catch (IOException hostGone) {
            throw new UncheckedIOException(hostGone);
        }
    }

    /** The runtime's are the environment that LLVM gives a kernel as a hidden argument, and the room for reductions that it points to. */
    @Override
    public boolean isUsers(Region buffer) {
        long last = launch.arguments().byteSize() - Long.BYTES;
        return last < 0
                || !((leadsTo(0, buffer) && convention() == OpenLaunch.Convention.HIDDEN_FIRST)
                        || (leadsTo(last, buffer) && convention() == OpenLaunch.Convention.HIDDEN_LAST));
    }

    private boolean leadsTo(long argument, Region buffer) {
        long address = launch.arguments().get(ValueLayout.JAVA_LONG_UNALIGNED, argument);
        Region environment =
                program.memory().holds(address, 1) ? program.memory().regionNear(address) : null;
        if (environment == null || environment.bytes() > LARGEST_ENVIRONMENT) {
            return false;
        }
        MemorySegment words = program.memory().view(environment.address(), environment.bytes() & -Long.BYTES, false);
        return address == buffer.address()
                || LongStream.of(words.toArray(ValueLayout.JAVA_LONG_UNALIGNED))
                        .anyMatch(word -> word == buffer.address());
    }

    private OpenLaunch.Convention convention() {
        return get(context).launch(launch.kernel().symbol()).convention();
    }

    @Override
    public boolean wasAskedFor(Region buffer) {
        return get(context).latestHolding(Column.DEVICE_ADDRESS, buffer.address()) != Events.NONE;
    }

    @Override
    public boolean isDeclared(Region variable) {
        return get(() -> scope.get().mappings()).stream()
                .anyMatch(mapping -> mapping.deviceAddress() == variable.address());
    }

    @Override
    public boolean isMapped(long address, long hostAddress) {
        return Mapping.onDevice(get(() -> scope.get().mappings()), hostAddress).equals(OptionalLong.of(address));
    }

    @Override
    public boolean found(Issue issue, List<StackFrame> stack) {
        Lookalikes.Verdict verdict =
                Lookalikes.judge(issue, program, get(context).trace());
        if (verdict == Lookalikes.Verdict.UNKNOWN) {
            notices.accept(Lookalikes.NO_SOURCE);
        }
        return verdict == Lookalikes.Verdict.REAL && sink.test(get(() -> named(issue, stack)));
    }

    /** A variable or a buffer. */
    private record Whole(@Nullable String name, Violation.Storage storage, long address, long bytes) {}

    private Violation named(Issue issue, List<StackFrame> stack) throws IOException {
        long address = issue.address();
        Whole whole = wholeOf(issue);
        Optional<Part> root = address == 0 ? Optional.empty() : rootOf(issue, whole, stack);
        String variable = whole.name != null
                ? whole.name
                : root.map(part -> part.name().get()).orElse(null);
        String described = variable != null
                ? variable
                : switch (whole.storage) {
                    case THREAD -> "a local variable";
                    case TEAM -> "a variable of its team";
                    default -> "an unnamed buffer of " + Units.bytes(whole.bytes);
                };
        boolean isAll = whole.address == address && whole.bytes == issue.bytes();
        return new Violation(
                Violation.Kind.valueOf(issue.kind().name()),
                accessOf(issue.access()),
                issue.other() == null ? null : accessOf(issue.other()),
                address,
                issue.bytes(),
                whole.storage,
                variable,
                root.map(part -> part.at(address).name().get())
                        .orElse(isAll ? described : "byte " + (address - whole.address) + " of " + described),
                issue.isUpdate());
    }

    private Whole wholeOf(Issue issue) throws IOException {
        long address = issue.address();
        if (StackFrame.isBlocks(address) || address == 0) {
            Violation.Storage storage =
                    StackFrame.isPrivate(address) ? Violation.Storage.THREAD : Violation.Storage.TEAM;
            // Clang gives that suffix to a variable that it has moved to shared memory.
            Issue.Named own = issue.named();
            return own != null
                    ? new Whole(
                            Place.labelOf(own.name()).replaceFirst("_shared([^a-zA-Z].*)?$", ""),
                            storage,
                            own.address(),
                            own.bytes())
                    : new Whole(null, storage, address, issue.bytes());
        }
        for (Mapping each : scope.get().mappings()) {
            if (address >= each.deviceAddress() && address - each.deviceAddress() < each.bytes()) {
                return new Whole(
                        each.name(),
                        each.global() ? Violation.Storage.GLOBAL : Violation.Storage.MAPPED,
                        each.deviceAddress(),
                        each.bytes());
            }
        }
        Region region = program.memory().regionNear(address);
        return region == null || !region.holds(address, 1)
                ? new Whole(null, Violation.Storage.MAPPED, address, issue.bytes())
                : new Whole(
                        region.name().isEmpty() ? null : Place.labelOf(region.name()),
                        region.kind() == Region.Kind.VARIABLE ? Violation.Storage.GLOBAL : Violation.Storage.ALLOCATED,
                        region.address(),
                        region.bytes());
    }

    /** By the memory's own name if that has a type here, and else by any variable of the thread's calls or of the launch that leads there. */
    private Optional<Part> rootOf(Issue issue, Whole whole, List<StackFrame> stack) throws IOException {
        Issue.Named own = issue.named();
        if (own != null && own.type() != null) {
            return Optional.of(new Part(own::name, own.type(), own.address()));
        }
        SequencedMap<Scope, List<String>> names = new LinkedHashMap<>();
        for (StackFrame frame : stack.reversed()) {
            names.put(
                    new ThreadScope(frame, program.sourceMap(), scope.get()),
                    frame.variables().stream().map(Variable::name).toList());
        }
        names.putFirst(scope.get(), List.copyOf(scope.get().parameters().keySet()));
        return Stream.concat(
                        Stream.ofNullable(whole.name)
                                .flatMap(name -> names.keySet().stream()
                                        .map(each -> Part.covering(name, each, whole.address, whole.bytes))),
                        names.entrySet().stream()
                                .flatMap(each -> each.getValue().stream()
                                        .map(name -> Part.covering(name, each.getKey(), whole.address, whole.bytes))))
                .flatMap(Optional::stream)
                .filter(part -> part.address() <= issue.address()
                        && (part.type().bytes() < 0
                                || issue.address() - part.address()
                                        < part.type().bytes()))
                .findFirst();
    }

    private static Violation.Access accessOf(Issue.Access access) {
        SourceLine line = access.place().source();
        return new Violation.Access(
                new Failure.KernelThread(
                        access.thread().block(), access.thread().thread()),
                Violation.Action.valueOf(access.action().name()),
                line == null ? null : new SourceLocation(line.file(), line.line(), 0));
    }
}
