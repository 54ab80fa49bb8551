package org.offscope.live.console;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.offscope.image.DebugKind;
import org.offscope.live.Breakpoint;
import org.offscope.live.DebugTarget;
import org.offscope.live.DebuggerException;
import org.offscope.live.HeldLaunch;
import org.offscope.live.Mapping;
import org.offscope.live.SessionState;
import org.offscope.live.ValueType;
import org.offscope.live.virtual.KernelBreakpoints;
import org.offscope.live.virtual.KernelDebugger;
import org.offscope.live.virtual.Watchpoint;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.TracedKernel;

/** One debugger command, checked as far as it can be without a target. Each is written once, for every target. */
public sealed interface Command
        permits Command.Plain,
                Command.SetDebugKind,
                Command.Break,
                Command.Delete,
                Command.Print,
                Command.Set,
                KernelCommand,
                SourceCommand {
    /** The commands and what they do, one a line. */
    String HELP = """
            debug-kind [KINDS]                     set DebugKind, or show it
            break [PLACE [launch N] [if COND]]     hold at a FUNCTION's or FILE:LINE's launches, or list the breakpoints
            delete [N]                             delete breakpoint N, or all
            continue                               run to the next breakpoint
            next                                   run to the next launch
            finish                                 run this kernel and hold with its data still mapped
            args                                   show what the kernel receives
            kernarg                                show its argument bytes; on AMD also the implicit ones and the dispatch packet
            capture                                save a launch of a real GPU in the recording, for 'offscope replay'
            maps                                   show what is mapped
            print EXPRESSION                       show a value on the device, such as g.nx, y[i] or f->u[2:4]
            print VARIABLE TYPE[COUNT]             the same by a TYPE of your choice: i8..i64, u8..u64, f32 or f64
            set EXPRESSION = VALUE                 change a value on the device; also set VARIABLE TYPE[INDEX] VALUE
            locals                                 show the frame's variables, or the kernel's at a launch
            backtrace [all]                        show the calls, with the host's; 'all' adds the runtime's
            up, down, frame N                      select one of those calls
            list [[FILE:]LINE]                     show the source
            detach                                 let the program run on by itself
            kill                                   end the program
            With --device virtual, break also takes a line or function inside a kernel, and there are:
            step [over|out|instruction|back]       step the chosen thread by a line, or enter the next kernel
            thread BLOCK THREAD                    choose a thread
            threads [EXPRESSION]                   show who runs, waits and has exited, or each thread's value
            watch EXPRESSION [if COND]             stop after a write to it
            history EXPRESSION                     list every write to it
            goto N, launch N                       in a replay: go to a write of that list, or to a launch
            goto event N                           in a replay: go to the access that a finding cites
            registers, shared                      show the chosen thread's registers or shared memory
            call-trace BLOCK THREAD|off            record one thread's calls, as the interpreter sees them""";

    /** Runs it, and returns what to show. */
    String run(DebugTarget target) throws IOException, InterruptedException;

    /** The commands without arguments. */
    enum Plain implements Command {
        SHOW_DEBUG_KIND,
        LIST_BREAKPOINTS,
        DELETE_ALL,
        CONTINUE,
        NEXT,
        FINISH,
        ARGS,
        MAPS,
        DETACH,
        KILL,
        HELP,
        KERNARG,
        CAPTURE;

        @Override
        public String run(DebugTarget target) throws IOException, InterruptedException {
            return switch (this) {
                case HELP -> Command.HELP;
                case SHOW_DEBUG_KIND ->
                    "DebugKind asked: " + target.debugKindAsked().describe() + "; "
                            + target.debugKindObserved()
                                    .map(kind -> "written to the device: " + kind.describe())
                                    .orElse("no write to a device was seen");
                case LIST_BREAKPOINTS -> ConsoleText.breakpoints(target);
                case ARGS -> ConsoleText.arguments(target.heldLaunch().arguments());
                case KERNARG -> KernargText.of(target);
                case CAPTURE -> {
                    target.heldLaunch().capture();
                    yield "Captured the launch, with the program's data, in the recording; 'offscope replay' runs it again"
                            + (target.restartRequest()
                                            .filter(request -> request.recording() == null)
                                            .isPresent()
                                    ? "\nWarning: without -o, the recording is lost unless you save it from the window"
                                    : "");
                }
                case MAPS -> ConsoleText.mappings(target.heldLaunch().mappings());
                case CONTINUE, NEXT, FINISH -> move(target);
                case DELETE_ALL -> {
                    target.setBreakpoints(List.of());
                    target.kernelDebugger().ifPresent(device -> device.setWatchpoints(List.of()));
                    yield "Deleted all breakpoints";
                }
                case DETACH -> {
                    target.detach();
                    yield target.state().describe();
                }
                case KILL -> {
                    target.kill();
                    yield target.await(SessionState.Exited.class::isInstance).describe();
                }
            };
        }

        private String move(DebugTarget target) throws IOException, InterruptedException {
            boolean running = target.state().isRunning();
            if (this == FINISH) {
                target.finish();
            } else if (this == NEXT && running) {
                target.pause();
            } else if (this == NEXT) {
                target.next();
            } else if (!running) {
                target.resume();
            }
            SessionState after = target.awaitStop();
            SourceLocation location = after instanceof SessionState.HeldInRegion held
                    ? held.kernel().location()
                    : null;
            return after.describe()
                    + (location == null ? "" : " (" + location.label() + ")")
                    + target.remark().map(remark -> "\n" + remark).orElse("");
        }
    }

    record SetDebugKind(DebugKind kind) implements Command {
        @Override
        public String run(DebugTarget target) {
            List<TracedKernel> known = target.kernels();
            if (!known.isEmpty()
                    && known.stream()
                            .map(TracedKernel::name)
                            .allMatch(name -> name != null && name.function() != null && !name.isLlvmRegion())) {
                return "DebugKind is a switch of LLVM's device runtime, and has no effect on this program, which GCC built";
            }
            StringJoiner lines = new StringJoiner("\n");
            lines.add("DebugKind " + kind.describe() + ": "
                    + target.setDebugKind(kind).meaning());
            target.cautions(kind).forEach(caution -> lines.add("Warning: " + caution));
            return lines.toString();
        }
    }

    record Break(Breakpoint breakpoint) implements Command {
        private static final Pattern FORM = Pattern.compile("(.+?)(?:\\s+launch(?:\\s+(\\S+))?)?");

        private static final int KERNELS_NAMED = 8;

        @Override
        public String run(DebugTarget target) {
            target.setBreakpoints(Stream.concat(target.breakpoints().stream(), Stream.of(breakpoint))
                    .distinct()
                    .toList());
            String result = "Breakpoint " + target.numberOf(breakpoint) + " at " + breakpoint.label();
            List<TracedKernel> known = target.kernels();
            if (known.isEmpty()
                    || known.stream().anyMatch(breakpoint.place()::matches)
                    || (target.can(DebugTarget.Ability.STEP)
                            && KernelBreakpoints.hasCode(target.trace().images(), breakpoint.place()))) {
                return result;
            }
            String labels =
                    known.stream().map(TracedKernel::label).limit(KERNELS_NAMED).collect(Collectors.joining(", "));
            return result + "\nWarning: it matches no kernel registered so far: " + labels
                    + (known.size() > KERNELS_NAMED ? ", ..." : "");
        }

        private static Break parse(String rest, int column) throws DebuggerException {
            SourceCommands.Conditional split = SourceCommands.Conditional.parse(rest, column);
            if (rest.matches("if\\b.*")) {
                throw new DebuggerException("the command's form is break PLACE [launch N] [if CONDITION].");
            }
            String condition =
                    split.condition() == null ? null : split.condition().text();
            Matcher parts = FORM.matcher(split.subject());
            if (!parts.matches() || parts.group(1).equals(split.subject())) {
                return new Break(
                        new Breakpoint(Breakpoint.Place.parse(split.subject()), Breakpoint.EVERY_LAUNCH, condition));
            }
            long launch = positive(parts.group(2) == null ? "" : parts.group(2), "a launch number");
            return new Break(new Breakpoint(Breakpoint.Place.parse(parts.group(1)), launch, condition));
        }
    }

    record Delete(long number) implements Command {
        @Override
        public String run(DebugTarget target) throws DebuggerException {
            for (Watchpoint each :
                    target.kernelDebugger().map(KernelDebugger::watchpoints).orElse(List.of())) {
                if (target.numberOf(each) == number) {
                    KernelDebugger device = target.requireKernelDebugger();
                    device.setWatchpoints(device.watchpoints().stream()
                            .filter(other -> !other.equals(each))
                            .toList());
                    return "Deleted the watchpoint on " + each.label();
                }
            }
            List<Breakpoint> all = new ArrayList<>(target.breakpoints());
            Breakpoint deleted = all.stream()
                    .filter(breakpoint -> target.numberOf(breakpoint) == number)
                    .findFirst()
                    .orElseThrow(
                            () -> new DebuggerException("there is no breakpoint " + number + "; 'break' lists them."));
            all.remove(deleted);
            target.setBreakpoints(all);
            return "Deleted the breakpoint at " + deleted.label();
        }
    }

    record Print(String variable, ValueType type, int count) implements Command {
        /** More would not be read by anyone; the window's memory view shows whole buffers. */
        private static final int MOST_VALUES = 1_000_000;

        private static final Pattern FORM = Pattern.compile("(.+)\\s+(\\w+)(?:\\[(\\d+)])?");

        @Override
        public String run(DebugTarget target) throws DebuggerException {
            HeldLaunch launch = target.heldLaunch();
            byte[] bytes = launch.read(launch.variable(variable), Mapping.Side.DEVICE, 0, count * type.bytes());
            return IntStream.range(0, count)
                            .mapToObj(i -> type.format(bytes, i))
                            .collect(Collectors.joining(", ", variable + " = ", ""))
                    + launch.caution().map(caution -> "\nNote: " + caution).orElse("");
        }

        /** Whether its last word follows an operand, where an expression would need an operator. */
        static boolean isTyped(String rest) {
            return rest.matches(".*(?:[\\w\\]]\\s+[A-Za-z]\\w*|\\)\\s+[iuf]\\d+)(?:\\[\\d+])?");
        }

        private static Print parse(String rest) throws DebuggerException {
            Matcher parts = match(FORM, rest, "print VARIABLE TYPE[COUNT], such as 'print y f32[8]'");
            long count = parts.group(3) == null ? 1 : positive(parts.group(3), "a count");
            if (count > MOST_VALUES) {
                throw new DebuggerException("'print' shows at most " + MOST_VALUES + " values; ask for fewer.");
            }
            return new Print(parts.group(1).strip(), ValueType.parse(parts.group(2)), (int) count);
        }
    }

    record Set(String variable, ValueType type, long index, String value) implements Command {
        private static final Pattern FORM = Pattern.compile("(.+)\\s+(\\w+)\\[(\\d{1,17})]\\s+(?:=\\s*)?(\\S+)");

        @Override
        public String run(DebugTarget target) throws DebuggerException {
            HeldLaunch launch = target.heldLaunch();
            byte[] bytes = type.encode(value);
            launch.write(launch.variable(variable), Mapping.Side.DEVICE, index * bytes.length, bytes);
            return variable + "[" + index + "] = " + type.format(bytes, 0);
        }

        static boolean isTyped(String rest) {
            return rest.matches("[^=]*(?:[\\w\\]]\\s+[A-Za-z]\\w*|\\)\\s+[iuf]\\d+)\\[\\d+]\\s.*");
        }

        private static Set parse(String rest) throws DebuggerException {
            Matcher parts = match(FORM, rest, "set VARIABLE TYPE[INDEX] VALUE, such as 'set y f32[0] 1.5'");
            ValueType type = ValueType.parse(parts.group(2));
            type.encode(parts.group(4));
            return new Set(parts.group(1).strip(), type, Long.parseLong(parts.group(3)), parts.group(4));
        }
    }

    /** Reads one line. */
    static Command parse(String line) throws DebuggerException {
        if (line.length() > 10_000) {
            throw new DebuggerException("a debugger command is at most 10000 characters long.");
        }
        String[] words = line.strip().split("\\s+", 2);
        String verb = words[0];
        String rest = words.length > 1 ? words[1] : "";
        int column = line.stripTrailing().length() - rest.length() + 1;
        Command inSource = SourceCommands.parse(verb, rest, column);
        return inSource != null
                ? inSource
                : switch (verb) {
                    case "debug-kind" -> rest.isEmpty() ? Plain.SHOW_DEBUG_KIND : debugKind(rest);
                    case "break", "b" -> rest.isEmpty() ? Plain.LIST_BREAKPOINTS : Break.parse(rest, column);
                    case "delete" ->
                        rest.isEmpty() ? Plain.DELETE_ALL : new Delete(positive(rest, "a breakpoint number"));
                    case "print", "p" -> Print.parse(rest);
                    case "set" -> Set.parse(rest);
                    case "step", "s", "thread", "threads", "registers", "shared", "call-trace" ->
                        KernelCommand.parse(verb, rest);
                    default -> plain(verb, rest);
                };
    }

    private static Plain plain(String verb, String rest) throws DebuggerException {
        Plain command = switch (verb) {
            case "continue", "c" -> Plain.CONTINUE;
            case "next", "n" -> Plain.NEXT;
            case "finish" -> Plain.FINISH;
            case "args" -> Plain.ARGS;
            case "kernarg" -> Plain.KERNARG;
            case "capture" -> Plain.CAPTURE;
            case "maps" -> Plain.MAPS;
            case "detach" -> Plain.DETACH;
            case "kill" -> Plain.KILL;
            case "help" -> Plain.HELP;
            default -> throw new DebuggerException("'" + verb + "' is not a debugger command; 'help' lists them.");
        };
        if (!rest.isEmpty()) {
            throw new DebuggerException("'" + verb + "' takes no arguments.");
        }
        return command;
    }

    private static Command debugKind(String text) throws DebuggerException {
        try {
            return new SetDebugKind(DebugKind.parse(text));
        } catch (IllegalArgumentException e) {
            throw new DebuggerException(e.getMessage() + ".", e);
        }
    }

    private static Matcher match(Pattern form, String text, String usage) throws DebuggerException {
        Matcher parts = form.matcher(text);
        if (!parts.matches()) {
            throw new DebuggerException("the command's form is " + usage + ".");
        }
        return parts;
    }

    private static long positive(String text, String what) throws DebuggerException {
        if (!text.matches("\\d{1,18}") || Long.parseLong(text) == 0) {
            throw new DebuggerException("'" + text + "' is not " + what + "; give a whole number from 1.");
        }
        return Long.parseLong(text);
    }
}
