package org.offscope.live.debug;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.live.DebugTarget;
import org.offscope.live.DebuggerException;
import org.offscope.live.HeldLaunch;
import org.offscope.live.SessionState;
import org.offscope.live.expression.Expression;
import org.offscope.live.expression.Located;
import org.offscope.live.expression.Scope;
import org.offscope.live.expression.Term;
import org.offscope.live.scope.Element;
import org.offscope.live.scope.HostStack;
import org.offscope.live.scope.LaunchScope;
import org.offscope.live.scope.ThreadScope;
import org.offscope.live.virtual.History;
import org.offscope.live.virtual.KernelDebugger;
import org.offscope.live.virtual.Replay;
import org.offscope.live.virtual.Watchpoint;
import org.offscope.trace.Progress;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.Trace;
import org.offscope.trace.source.Symbols;
import org.offscope.virtual.KernelRun;
import org.offscope.virtual.KernelState;
import org.offscope.virtual.Place;
import org.offscope.virtual.ThreadId;
import org.offscope.virtual.ThreadStatus;
import org.offscope.virtual.inspect.StackFrame;
import org.offscope.virtual.inspect.Variable;
import org.offscope.virtual.source.SourceLine;

/** Looks into a held target, in the frame that is selected. Every call may wait for the program or read its files, so none belongs on a UI thread. */
public final class Inspector {
    /** A call of the chosen thread or, with a null {@code place}, of the host's thread that launched the kernel. */
    public record Frame(
            int number,
            String description,
            @Nullable SourceLine line,
            @Nullable Place place) {}

    public record Value(String name, String type, String text) {}

    /** {@code isKnown} is false where {@code text} says why a thread has no value. */
    public record ThreadValue(int thread, String text, boolean isKnown) {}

    /** A value, with a sentence on why it may mislead, if it may. */
    public record Answer(String text, Optional<String> caution) {}

    @FunctionalInterface
    private interface Use<T> {
        T in(Scope scope, LaunchScope launch, @Nullable StackFrame frame, @Nullable KernelRun run) throws IOException;
    }

    private record Selection(SessionState at, int frame) {}

    private final DebugTarget target;
    private final Symbols symbols;
    private final HostStack hostStack = new HostStack();
    private volatile @Nullable Selection selection;
    private volatile @Nullable History history;

    public Inspector(DebugTarget target) {
        this.target = target;
        symbols = new Symbols(target.recording());
    }

    public LaunchScope scopeOf(HeldLaunch launch, long number) {
        return new LaunchScope(launch, symbols, () -> number);
    }

    private <T> T inScope(Use<T> use) throws IOException {
        HeldLaunch held = target.heldLaunch();
        if (target.state() instanceof SessionState.HeldInRegion region) {
            LaunchScope launch = scopeOf(held, region.launch());
            return use.in(launch, launch, null, null);
        }
        return target.requireKernelDebugger().inspect((run, number) -> {
            LaunchScope launch = scopeOf(held, number);
            List<StackFrame> frames = shown(run.framesOf(run.stops().chosen()));
            int index = selected(frames);
            StackFrame frame = index < frames.size() ? frames.get(index) : null;
            return use.in(
                    frame == null
                            ? launch
                            : new ThreadScope(
                                    frame, run.launch().kernel().program().sourceMap(), launch),
                    launch,
                    frame,
                    run);
        });
    }

    /** The innermost call is shown even if it is the runtime's, and so are all if none is the user's. */
    private static List<StackFrame> shown(List<StackFrame> all) {
        boolean anyUsers = all.stream().anyMatch(frame -> !frame.isFolded());
        return all.stream()
                .filter(frame -> !anyUsers || !frame.isFolded() || frame.equals(all.getFirst()))
                .toList();
    }

    private int selected(List<StackFrame> frames) {
        Selection made = selection;
        if (made != null && made.at.equals(target.state())) {
            return made.frame;
        }
        return IntStream.range(0, frames.size())
                .filter(i -> !frames.get(i).isFolded())
                .findFirst()
                .orElse(0);
    }

    private List<StackFrame> deviceFrames() throws IOException {
        target.heldLaunch();
        return target.state() instanceof SessionState.HeldInKernel
                ? target.requireKernelDebugger()
                        .inspect((run, _) -> run.framesOf(run.stops().chosen()))
                : List.of();
    }

    /** The chosen thread's calls, innermost first. With {@code all}, the folded ones are among them, and have the number -1. */
    public List<Frame> kernelFrames(boolean all) throws IOException {
        List<StackFrame> calls = deviceFrames();
        List<StackFrame> numbered = shown(calls);
        return (all ? calls : numbered)
                .stream()
                        .map(call -> new Frame(
                                numbered.indexOf(call),
                                call.place().describe(),
                                call.place().source(),
                                call.place()))
                        .toList();
    }

    /** As {@link #kernelFrames}, and then the host's. */
    public List<Frame> frames(boolean all) throws IOException {
        List<Frame> frames = new ArrayList<>(kernelFrames(all));
        HeldLaunch launch = target.heldLaunch();
        int next = (int) frames.stream().filter(frame -> frame.number >= 0).count();
        for (HostStack.Call call : launch.pid().isEmpty()
                ? List.<HostStack.Call>of()
                : HostStack.withDirective(
                        hostStack.of(launch.pid().getAsLong(), launch.hostStack(), all), launch.kernel())) {

            if (all || !call.isFolded()) {
                frames.add(new Frame(call.isFolded() ? -1 : next++, call.describe(), call.line(), null));
            }
        }
        return frames;
    }

    public int selectedFrame() throws IOException {
        return selected(shown(deviceFrames()));
    }

    /** Selects a frame until the target moves or another thread is chosen. */
    public Frame select(int number) throws IOException {
        List<Frame> inKernel = kernelFrames(false);
        List<Frame> frames = number >= 0 && number < inKernel.size() ? inKernel : frames(false);
        if (number < 0 || number >= frames.size()) {
            throw new DebuggerException(
                    frames.isEmpty()
                            ? "there are no calls here."
                            : "there is no frame %d; 'backtrace' shows 0 to %d.".formatted(number, frames.size() - 1));
        }
        selection = new Selection(target.state(), number);
        return frames.get(number);
    }

    /** The selected frame's line, or else the launch's. */
    public Optional<SourceLine> line() throws IOException {
        SourceLocation directive = target.heldLaunch().kernel().location();
        int number = selectedFrame();
        boolean isChosen = number > 0 || !deviceFrames().isEmpty();
        return Optional.ofNullable(isChosen ? select(number).line : null)
                .or(() -> Optional.ofNullable(directive).map(place -> new SourceLine(place.file(), place.line())));
    }

    public Answer print(Expression expression) throws IOException {
        return inScope((scope, _, _, run) -> {
            String text = expression.print(scope);
            boolean hasRun = run != null && run.instructions() > 0;
            return new Answer(
                    text,
                    scope instanceof ThreadScope thread && hasRun
                            ? thread.caution()
                            : target.heldLaunch().caution());
        });
    }

    /** Returns the value that it has afterwards. */
    public String set(Expression place, Expression value) throws IOException {
        return inScope((scope, _, _, _) -> {
            place.assign(value, scope);
            return place.print(scope);
        });
    }

    /** The selected frame's variables. Outside the user's functions they are what the kernel receives. */
    public List<Value> locals() throws IOException {
        return inScope((scope, launch, frame, run) -> {
            Map<String, Term> terms = new LinkedHashMap<>();
            if (frame != null) {
                frame.variables().forEach(variable -> terms.put(variable.name(), ThreadScope.termOf(variable)));
            }
            if (frame != null && run != null && terms.isEmpty() && !frame.isDescribed() && run.instructions() > 0) {
                throw new DebuggerException("this function's variables are " + Variable.OPTIMISED_OUT + ".");
            }
            if (frame == null
                    || (run != null
                            && frame.place()
                                    .function()
                                    .equals(run.launch().kernel().symbol())
                            && terms.keySet().stream().allMatch("this"::equals))) {
                terms.putAll(launch.parameters());
                for (String name : terms.isEmpty() ? launch.names() : List.<String>of()) {
                    launch.find(name).ifPresent(term -> terms.put(name, term));
                }
            }
            return terms.entrySet().stream()
                    .map(each -> new Value(
                            each.getKey(),
                            each.getValue().type().name().replaceFirst(" &$", ""),
                            Expression.print(each.getValue(), scope)))
                    .toList();
        });
    }

    /** The instructions of the selected frame's function; none outside a kernel. */
    public List<Place> instructions() throws IOException {
        return inScope((_, _, frame, _) -> frame == null ? List.of() : frame.instructions());
    }

    /** The names that an expression can begin with here. */
    public List<String> names() throws IOException {
        return inScope((_, launch, frame, _) -> Stream.concat(
                        frame == null
                                ? Stream.empty()
                                : frame.variables().stream().map(Variable::name),
                        launch.names().stream())
                .distinct()
                .toList());
    }

    /** The names of a struct's members, or of those of the one that a pointer leads to. */
    public List<String> membersOf(Expression expression) throws IOException {
        return inScope((scope, _, _, _) -> expression.members(scope));
    }

    /** An expression for each thread of the running block, in its innermost call of the selected frame's function. */
    public List<ThreadValue> acrossThreads(Expression expression) throws IOException {
        KernelState state = target.requireKernelDebugger().requireStop().state();
        return inScope((scope, launch, frame, run) -> {
            if (frame == null || run == null) {
                throw new DebuggerException("choose a thread that is in the kernel, and one of its frames.");
            }
            expression.print(scope);
            List<ThreadValue> values = new ArrayList<>();
            for (int thread = 0; thread < state.threads().size(); thread++) {
                StackFrame own = run.framesOf(new ThreadId(state.runningBlock(), thread)).stream()
                        .filter(each ->
                                each.place().function().equals(frame.place().function()))
                        .findFirst()
                        .orElse(null);
                KernelState.ThreadState doing = state.threads().get(thread);
                values.add(
                        own == null
                                ? new ThreadValue(
                                        thread,
                                        doing.status() == ThreadStatus.EXITED
                                                ? "<has exited>"
                                                : "<not in this function>",
                                        false)
                                : valueIn(
                                        thread,
                                        expression,
                                        new ThreadScope(
                                                own,
                                                run.launch().kernel().program().sourceMap(),
                                                launch)));
            }
            return values;
        });
    }

    private static ThreadValue valueIn(int thread, Expression expression, Scope scope) {
        try {
            String text = expression.print(scope);
            return new ThreadValue(thread, text, !text.startsWith("<"));
        } catch (IOException failure) {
            return new ThreadValue(
                    thread,
                    failure instanceof Term.Unknown ? "<not in scope>" : "<" + failure.getMessage() + ">",
                    false);
        }
    }

    /** Before any launch, the expression gets its meaning at the first one that has its names. */
    public Watchpoint watch(Expression expression, @Nullable Expression condition) throws IOException {
        KernelDebugger device = target.requireKernelDebugger();
        Watchpoint watchpoint = new Watchpoint(expression, condition);
        if (holdsLaunch()) {
            inScope((scope, launch, frame, run) -> {
                Located located;
                try {
                    located = expression.locate(scope);
                } catch (Term.Unknown unknown) {
                    if (frame != null && run != null && run.instructions() > 0) {
                        throw unknown;
                    }
                    return watchpoint;
                }
                watchpoint.bind(Element.of(located, launch));
                if (frame != null && run != null && StackFrame.isBlocks(located.address())) {
                    watchpoint.confine(run, StackFrame.isPrivate(located.address()) ? frame.whileCalled() : _ -> true);
                }
                return watchpoint;
            });
        }
        watchpoint.setNumber(target.numberOf(watchpoint));
        device.setWatchpoints(Stream.concat(device.watchpoints().stream(), Stream.of(watchpoint))
                .toList());
        return watchpoint;
    }

    private boolean holdsLaunch() {
        return target.state() instanceof SessionState.HeldInRegion
                || target.state() instanceof SessionState.HeldInKernel;
    }

    /** The writes to what an expression names here or, failing that, at the first launch that has its names. */
    public History history(Expression expression, Progress progress) throws IOException {
        Trace recording = target.recording();
        Optional<Element> element = !holdsLaunch()
                ? Optional.empty()
                : inScope((scope, launch, _, _) -> {
                    try {
                        return Optional.of(Element.of(expression.locate(scope), launch));
                    } catch (Term.Unknown _) {
                        return Optional.empty();
                    }
                });
        if (element.isPresent() && StackFrame.isBlocks(element.get().located().address())) {
            throw new DebuggerException("'" + expression.text()
                    + "' lasts no longer than its block, and has no history; 'watch' stops at its writes.");
        }
        History found = element.isPresent()
                ? History.of(recording, element.get(), target.heldLaunch().event(), progress)
                : History.of(symbols, expression, Replay.launchesOf(recording), progress);
        history = found;
        return found;
    }

    /** Starts to debug an entry of the latest history, counted from 1: its thread, just before its write. Returns who that is. */
    public History.Writer goTo(int entry) throws DebuggerException {
        History latest = history;
        if (latest == null || entry > latest.entries().size()) {
            throw new DebuggerException(
                    latest == null
                            ? "'goto' takes an entry of a history; ask for one first."
                            : "the history has " + latest.entries().size() + " entries.");
        }
        History.Entry chosen = latest.entries().get(entry - 1);
        if (chosen.writer() == null) {
            throw new DebuggerException("entry " + entry + " is a copy, which no thread of a kernel made.");
        }
        target.goTo(chosen.event(), latest.before(chosen.writer()));
        return chosen.writer();
    }
}
