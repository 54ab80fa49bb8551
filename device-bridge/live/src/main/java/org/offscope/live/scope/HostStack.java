package org.offscope.live.scope;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.offscope.image.dwarf.FileLine;
import org.offscope.image.dwarf.Symbolizer;
import org.offscope.live.child.MemoryRegion;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.TracedKernel;
import org.offscope.virtual.Place;
import org.offscope.virtual.source.SourceLine;

/** Names the calls of a program's thread. */
public final class HostStack {
    private static final Pattern RUNTIMES = Pattern.compile(
            "(liboffscope-|libomptarget|libomp|libgomp|libLLVM|libcuda|lib[at]san|libclang_rt|libhsa|libc[.-]|libpthread).*");

    /** {@code isFolded} for one of a runtime, of the C library or of Offscope. */
    public record Call(String function, @Nullable SourceLine line, String file, boolean isFolded) {
        /** Such as {@code solve at cg.c:108}. */
        public String describe() {
            return function + (line != null ? " at " + line.label() : " in " + file);
        }
    }

    private final Map<String, Optional<Symbolizer>> files = new HashMap<>();

    static MemorySegment map(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            return channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), Arena.ofAuto());
        }
    }

    /** Gives the launching call its directive's line, where the compiler gives any of the construct's or none. An inlined function that left no trace gets its call back. */
    public static List<Call> withDirective(List<Call> calls, TracedKernel kernel) {
        SourceLocation directive = kernel.location();
        int first = (int) calls.stream().takeWhile(Call::isFolded).count();
        List<Call> placed = new ArrayList<>(calls);
        if (directive != null && first < calls.size()) {
            Call found = calls.get(first);
            String function = found.line != null || kernel.name() == null
                    ? found.function
                    : kernel.name().demangled();
            if (function.equals(found.function)) {
                placed.remove(first);
            }
            placed.add(
                    first, new Call(function, new SourceLine(directive.file(), directive.line()), found.file, false));
        }
        return placed;
    }

    /** Takes return addresses, innermost first. With {@code all}, the folded calls are named too, which takes longer. */
    public synchronized List<Call> of(long pid, long[] addresses, boolean all) throws IOException {
        List<MemoryRegion> regions = MemoryRegion.of(pid);
        List<Call> calls = new ArrayList<>();
        for (long address : addresses) {
            MemoryRegion region = regions.stream()
                    .filter(each -> each.start() < address && address <= each.end())
                    .findFirst()
                    .orElse(new MemoryRegion(0, 0, false, false, 0, "no file"));
            boolean isRuntime = RUNTIMES.matcher(region.name()).matches();
            Optional<Symbolizer> names =
                    isRuntime && !all ? Optional.empty() : files.computeIfAbsent(region.path(), HostStack::open);
            // The call lies before the address that it returns to.
            for (Symbolizer.Call call : names.map(each -> each.at(address - 1 - region.start() + region.offset()))
                    .orElse(List.of(new Symbolizer.Call("", null)))) {
                FileLine line = call.line();
                calls.add(new Call(
                        call.function().isEmpty() ? "0x" + Long.toHexString(address) : Place.labelOf(call.function()),
                        line == null ? null : new SourceLine(line.file(), line.line()),
                        region.name(),
                        isRuntime || call.function().matches("_start|_+interceptor_.*")));
            }
        }
        return calls;
    }

    private static Optional<Symbolizer> open(String path) {
        try {
            return Optional.of(new Symbolizer(map(Path.of(path))));
        } catch (IOException | InvalidPathException _) {
            return Optional.empty();
        }
    }
}
