package org.offscope.live.virtual;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.offscope.image.DeviceImage;
import org.offscope.image.ImageReader;
import org.offscope.image.KernelName;
import org.offscope.image.MalformedImageException;
import org.offscope.live.Breakpoint;
import org.offscope.trace.EmbeddedImage;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.TracedKernel;
import org.offscope.virtual.Memory;
import org.offscope.virtual.Program;
import org.offscope.virtual.Stops;
import org.offscope.virtual.source.SourceLine;

/** What the debugger's breakpoints mean inside a kernel: device functions, and lines other than a directive's. */
public final class KernelBreakpoints {
    private KernelBreakpoints() {}

    /** Whether some image has code for a place. It reads the images' PTX. */
    public static boolean hasCode(List<EmbeddedImage> images, Breakpoint.Place place) {
        return images.stream().anyMatch(embedded -> {
            try {
                for (DeviceImage image :
                        ImageReader.read(embedded.bytes(), embedded.owner()).images()) {
                    if (image.target().isNvidia()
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

    /** The breakpoints within the {@code number}th launch of a kernel, or null for none. */
    static Stops.@Nullable Breakpoints within(List<Breakpoint> all, TracedKernel kernel, long number) {
        List<Breakpoint.Place> places = placesFor(all, number).stream()
                .filter(place -> !place.matches(kernel))
                .toList();
        return places.isEmpty()
                ? null
                : new Stops.Breakpoints(
                        symbol -> places.stream().anyMatch(place -> isFunction(place, symbol)),
                        line -> places.stream().anyMatch(place -> isLine(place, line)));
    }

    /** Whether a breakpoint names the launch itself. */
    static boolean atLaunch(List<Breakpoint> all, TracedKernel kernel, long number) {
        return placesFor(all, number).stream().anyMatch(place -> place.matches(kernel));
    }

    private static List<Breakpoint.Place> placesFor(List<Breakpoint> all, long number) {
        return all.stream()
                .filter(breakpoint -> breakpoint.launch() == Breakpoint.EVERY_LAUNCH || breakpoint.launch() == number)
                .map(Breakpoint::place)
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
