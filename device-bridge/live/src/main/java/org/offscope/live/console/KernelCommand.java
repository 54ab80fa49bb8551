package org.offscope.live.console;

import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.offscope.live.DebugTarget;
import org.offscope.live.DebuggerException;
import org.offscope.live.SessionState;
import org.offscope.live.virtual.KernelStop;
import org.offscope.virtual.KernelState;
import org.offscope.virtual.Stops;
import org.offscope.virtual.ThreadId;

/** A debugger command that needs the virtual device. */
public sealed interface KernelCommand extends Command {
    /** Those that show a stopped kernel. */
    enum Show implements KernelCommand {
        BACKTRACE,
        THREADS,
        REGISTERS,
        SHARED;

        @Override
        public String run(DebugTarget target) throws DebuggerException {
            KernelStop stop = target.requireKernelDebugger().requireStop();
            KernelState state = stop.state();
            return switch (this) {
                case BACKTRACE -> backtrace(target);
                case THREADS -> ConsoleText.threads(state);
                case REGISTERS ->
                    state.stack().isEmpty()
                            ? stop.describeChosen()
                            : ConsoleText.values(state.stack().getFirst().registers());
                case SHARED -> {
                    String level = state.indentionLevel().isPresent()
                            ? ", DebugIndentionLevel " + state.indentionLevel().getAsInt()
                            : "";
                    yield "Shared memory of block " + state.runningBlock() + level + "\n"
                            + ConsoleText.values(state.shared());
                }
            };
        }

        private static String backtrace(DebugTarget target) throws DebuggerException {
            try {
                return new SourceCommand.Backtrace(true).run(target);
            } catch (IOException failure) {
                throw new DebuggerException(String.valueOf(failure.getMessage()), failure);
            }
        }
    }

    record Step(Stops.Step how) implements KernelCommand {
        @Override
        public String run(DebugTarget target) throws DebuggerException, InterruptedException {
            target.step(how);
            SessionState after = target.awaitStop();
            if (how == Stops.Step.INSTRUCTION
                    && after instanceof SessionState.HeldInKernel(KernelStop stop)
                    && !stop.state().stack().isEmpty()) {
                return after.describe() + "\n  "
                        + stop.state().stack().getFirst().place().instruction();
            }
            return after.describe();
        }
    }

    record Choose(ThreadId thread) implements KernelCommand {
        @Override
        public String run(DebugTarget target) throws DebuggerException {
            return target.requireKernelDebugger().choose(thread).describeChosen();
        }
    }

    /** Null turns it off. */
    record CallTrace(@Nullable ThreadId thread) implements KernelCommand {
        @Override
        public String run(DebugTarget target) throws DebuggerException {
            target.requireKernelDebugger().setCallTrace(thread);
            return "From the next launch, the interpreter records "
                    + (thread == null ? "no calls" : "the calls of " + thread.label());
        }
    }

    /** Reads a block's and a thread's number, with a blank or a colon between them. */
    static ThreadId parseThread(String text) throws DebuggerException {
        Matcher parts = Pattern.compile("(\\d{1,18})(?:\\s+|:)(\\d{1,9})").matcher(text);
        if (!parts.matches()) {
            throw new DebuggerException(
                    "'" + text + "' is not a thread; give its block's number and its own, both from 0.");
        }
        return new ThreadId(Long.parseLong(parts.group(1)), Integer.parseInt(parts.group(2)));
    }

    /** Reads the command of a verb that {@link Command#parse} leaves to this type. */
    static KernelCommand parse(String verb, String rest) throws DebuggerException {
        return switch (verb) {
            case "step", "s" -> new Step(parseStep(rest));
            case "thread" -> new Choose(parseThread(rest));
            case "call-trace" -> new CallTrace(rest.equals("off") ? null : parseThread(rest));
            default -> parseShow(verb, rest);
        };
    }

    private static Stops.Step parseStep(String word) throws DebuggerException {
        return switch (word) {
            case "", "line" -> Stops.Step.LINE;
            case "over" -> Stops.Step.OVER;
            case "out" -> Stops.Step.OUT;
            case "instruction" -> Stops.Step.INSTRUCTION;
            default -> throw new DebuggerException("the command's form is step [over|out|instruction|back].");
        };
    }

    private static Show parseShow(String verb, String rest) throws DebuggerException {
        if (!rest.isEmpty()) {
            throw new DebuggerException("'" + verb + "' takes no arguments.");
        }
        return switch (verb) {
            case "threads" -> Show.THREADS;
            case "registers" -> Show.REGISTERS;
            case "shared" -> Show.SHARED;
            case "backtrace", "bt" -> Show.BACKTRACE;
            default -> throw new IllegalArgumentException(verb);
        };
    }
}
