package org.offscope.live.console;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.offscope.live.Breakpoint;
import org.offscope.live.DebugKindChange;
import org.offscope.live.DebuggerException;
import org.offscope.live.HeldLaunch;
import org.offscope.live.Mapping;
import org.offscope.live.Session;
import org.offscope.live.SessionState;
import org.offscope.live.virtual.KernelBreakpoints;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.TracedKernel;

/** Runs debugger commands on a session. A result is lines without a last line end, and may quote the program. */
public final class Console {
    private static final int KERNELS_NAMED = 8;

    private final Session session;

    public Console(Session session) {
        this.session = session;
    }

    /** As {@link #execute(Command)}. */
    public String execute(String line) throws IOException, InterruptedException {
        return execute(Command.parse(line));
    }

    /**
     * Runs a command. One that lets the program run returns when it is held again or has ended, so this is not for a UI
     * thread.
     *
     * @throws IOException with one sentence for the user
     */
    public String execute(Command command) throws IOException, InterruptedException {
        return switch (command) {
            case Command.Plain plain -> run(plain);
            case Command.SetDebugKind set -> setDebugKind(set);
            case Command.Break added -> addBreakpoint(added.breakpoint());
            case Command.Delete deleted -> delete(deleted.number());
            case Command.Print print -> print(print);
            case Command.Set set -> set(set);
            case KernelCommand inKernel -> KernelConsole.execute(session, inKernel);
        };
    }

    private String run(Command.Plain command) throws IOException, InterruptedException {
        return switch (command) {
            case HELP -> Command.HELP;
            case SHOW_DEBUG_KIND -> showDebugKind();
            case LIST_BREAKPOINTS -> Listings.breakpoints(session.breakpoints(), session::numberOf);
            case ARGS -> Listings.arguments(session.heldLaunch().arguments());
            case MAPS -> Listings.mappings(session.heldLaunch().mappings());
            case CONTINUE, NEXT, FINISH -> move(command);
            case DELETE_ALL -> {
                session.setBreakpoints(List.of());
                yield "Deleted all breakpoints";
            }
            case DETACH -> {
                session.detach();
                yield session.state().describe();
            }
            case KILL -> {
                session.kill();
                yield session.await(SessionState.Exited.class::isInstance).describe();
            }
        };
    }

    private String move(Command.Plain command) throws IOException, InterruptedException {
        SessionState before = session.state();
        boolean running = before instanceof SessionState.Running || before instanceof SessionState.Starting;
        if (command == Command.Plain.FINISH) {
            session.finish();
        } else if (command == Command.Plain.NEXT && running) {
            session.pause();
        } else if (command == Command.Plain.NEXT) {
            session.next();
        } else if (!running) {
            session.resume();
        }
        SessionState after = session.awaitStop();
        SourceLocation location =
                after instanceof SessionState.HeldInRegion held ? held.kernel().location() : null;
        return location == null ? after.describe() : after.describe() + " (" + location.label() + ")";
    }

    private String showDebugKind() {
        String written = session.debugKindObserved()
                .map(kind -> "written to the device: " + kind.describe())
                .orElse("no write to a device was seen");
        return "DebugKind asked: " + session.debugKindAsked().describe() + "; " + written;
    }

    private String setDebugKind(Command.SetDebugKind command) {
        if (isBuiltByGcc()) {
            return "DebugKind is a switch of LLVM's device runtime, and has no effect on this program, which GCC built";
        }
        DebugKindChange change = session.setDebugKind(command.kind());
        StringJoiner lines = new StringJoiner("\n");
        lines.add("DebugKind " + command.kind().describe() + ": " + change.meaning());
        session.cautions(command.kind()).forEach(caution -> lines.add("Warning: " + caution));
        return lines.toString();
    }

    private boolean isBuiltByGcc() {
        List<TracedKernel> known = session.kernels();
        return !known.isEmpty()
                && known.stream()
                        .map(TracedKernel::name)
                        .allMatch(name -> name != null && name.function() != null && !name.isLlvmRegion());
    }

    private String addBreakpoint(Breakpoint breakpoint) {
        List<Breakpoint> all = new ArrayList<>(session.breakpoints());
        if (!all.contains(breakpoint)) {
            all.add(breakpoint);
        }
        session.setBreakpoints(all);
        String result = "Breakpoint " + session.numberOf(breakpoint) + " at " + breakpoint.label();
        List<TracedKernel> known = session.kernels();
        if (known.isEmpty() || known.stream().anyMatch(breakpoint.place()::matches)) {
            return result;
        }
        if (session.kernelDebugger().isPresent()
                && KernelBreakpoints.hasCode(session.trace().images(), breakpoint.place())) {
            return result;
        }
        List<String> labels =
                known.stream().map(TracedKernel::label).limit(KERNELS_NAMED).toList();
        return result + "\nWarning: it matches no kernel registered so far: " + String.join(", ", labels)
                + (known.size() > KERNELS_NAMED ? ", ..." : "");
    }

    private String delete(long number) throws DebuggerException {
        List<Breakpoint> all = new ArrayList<>(session.breakpoints());
        Breakpoint deleted = all.stream()
                .filter(breakpoint -> session.numberOf(breakpoint) == number)
                .findFirst()
                .orElseThrow(() -> new DebuggerException("there is no breakpoint " + number + "; 'break' lists them."));
        all.remove(deleted);
        session.setBreakpoints(all);
        return "Deleted the breakpoint at " + deleted.label();
    }

    private String print(Command.Print command) throws IOException {
        HeldLaunch launch = heldLaunch();
        int length = command.count() * command.type().bytes();
        byte[] bytes = launch == null
                ? session.requireKernelDebugger().read(command.variable(), length)
                : launch.read(launch.variable(command.variable()), Mapping.Side.DEVICE, 0, length);
        StringJoiner values = new StringJoiner(", ", command.variable() + " = ", "");
        for (int i = 0; i < command.count(); i++) {
            values.add(command.type().format(bytes, i));
        }
        return values
                + Optional.ofNullable(launch)
                        .flatMap(HeldLaunch::caution)
                        .map(caution -> "\nNote: " + caution)
                        .orElse("");
    }

    /** Null in a stopped kernel, whose memory the virtual device reaches by itself. */
    private @Nullable HeldLaunch heldLaunch() throws DebuggerException {
        return session.state() instanceof SessionState.HeldInKernel ? null : session.heldLaunch();
    }

    private String set(Command.Set command) throws IOException {
        HeldLaunch launch = heldLaunch();
        byte[] bytes = command.type().encode(command.value());
        if (launch == null) {
            session.requireKernelDebugger().write(command.variable(), command.index() * bytes.length, bytes);
        } else {
            launch.write(
                    launch.variable(command.variable()), Mapping.Side.DEVICE, command.index() * bytes.length, bytes);
        }
        return command.variable() + "[" + command.index() + "] = "
                + command.type().format(bytes, 0);
    }
}
