package org.offscope.live.virtual;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.offscope.image.DeviceImage;
import org.offscope.image.ImageReader;
import org.offscope.image.KernelName;
import org.offscope.image.MalformedImageException;
import org.offscope.live.Breakpoint;
import org.offscope.live.DebuggerException;
import org.offscope.live.expression.Expression;
import org.offscope.live.expression.Term;
import org.offscope.live.scope.LaunchScope;
import org.offscope.live.scope.ThreadScope;
import org.offscope.trace.EmbeddedImage;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.TracedKernel;
import org.offscope.virtual.Kernel;
import org.offscope.virtual.Memory;
import org.offscope.virtual.Program;
import org.offscope.virtual.inspect.Condition;
import org.offscope.virtual.inspect.Tripwires;
import org.offscope.virtual.source.SourceLine;

/** What the debugger's breakpoints mean inside a kernel: device functions, and lines other than a directive's. */
public final class KernelBreakpoints {
    private KernelBreakpoints() {}

    /** Whether some image has code for a place. It loads the images. */
    public static boolean hasCode(List<EmbeddedImage> images, Breakpoint.Place place) {
        return images.stream().anyMatch(embedded -> {
            try {
                for (DeviceImage image :
                        ImageReader.read(embedded.bytes(), embedded.owner()).images()) {
                    if (Program.canRun(image.target())
                            && Program.load(new Memory(), image.bytes().toArray(JAVA_BYTE))
                                    .hasCode(symbol -> isFunction(place, symbol), line -> isLine(place, line))) {
                        return true;
                    }
                }
                return false;
            } catch (MalformedImageException _) {
                return false;
            }
        });
    }

    /** Those within the {@code number}th launch of a kernel. A condition about threads on the launch itself is asked at the kernel's entry. */
    static List<Tripwires.Breakpoint> within(
            List<Breakpoint> all, TracedKernel kernel, long number, Kernel code, Supplier<LaunchScope> scope)
            throws DebuggerException {
        List<Tripwires.Breakpoint> tripwires = new ArrayList<>();
        for (Breakpoint each : forLaunch(all, number)) {
            Expression expression = each.condition() == null ? null : Expression.parse(each.condition());
            Condition condition = expression == null
                    ? null
                    : frame -> testOf(
                            expression, new ThreadScope(frame, code.program().sourceMap(), scope.get()));
            if (!each.place().matches(kernel)) {
                tripwires.add(new Tripwires.Breakpoint(
                        symbol -> !symbol.equals(code.symbol()) && isFunction(each.place(), symbol),
                        line -> isLine(each.place(), line),
                        condition));
            } else if (expression != null && expression.isAboutThreads()) {
                tripwires.add(new Tripwires.Breakpoint(code.symbol()::equals, _ -> false, condition));
            }
        }
        return tripwires;
    }

    /**
     * Whether a breakpoint holds a launch itself. With {@code hasThreads}, one about threads is left to the kernel.
     *
     * @throws IOException if a condition cannot be evaluated
     */
    public static boolean atLaunch(
            List<Breakpoint> all, TracedKernel kernel, long number, boolean hasThreads, Supplier<LaunchScope> scope)
            throws IOException {
        for (Breakpoint each : forLaunch(all, number)) {
            Expression condition = each.condition() == null ? null : Expression.parse(each.condition());
            if (each.place().matches(kernel)
                    && (condition == null
                            || (!(hasThreads && condition.isAboutThreads())
                                    && condition.asCondition(scope.get()).get() != 0))) {
                return true;
            }
        }
        return false;
    }

    /** Whether a variable has a value is the same for all threads at one place. */
    private static Condition.Test testOf(Expression condition, ThreadScope scope) throws IOException {
        try {
            Term.Computation truth = condition.asCondition(scope);
            scope.requireValues();
            return () -> truth.get() != 0;
        } catch (Term.Unknown | Term.Absent missing) {
            throw new Condition.OutOfScope(missing);
        }
    }

    /** What is said at a stop that was made because its condition failed. */
    public static String explain(IOException failure) {
        return "The breakpoint's condition cannot be evaluated: " + failure.getMessage();
    }

    private static List<Breakpoint> forLaunch(List<Breakpoint> all, long number) {
        return all.stream()
                .filter(breakpoint -> breakpoint.launch() == Breakpoint.EVERY_LAUNCH || breakpoint.launch() == number)
                .toList();
    }

    private static boolean isFunction(Breakpoint.Place place, String symbol) {
        return place instanceof Breakpoint.Function
                && place.matches(new TracedKernel(new KernelName(symbol, null, 0, 0), null));
    }

    private static boolean isLine(Breakpoint.Place place, SourceLine line) {
        return place instanceof Breakpoint.Line
                && place.matches(new TracedKernel(null, new SourceLocation(line.file(), line.line(), 0)));
    }
}
