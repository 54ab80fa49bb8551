package org.offscope.image;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Calls {@code __cxa_demangle}. The C++ library is loaded when the first C++ name is asked for. */
final class CxxDemangler {
    private static final int CACHE_LIMIT = 100_000;
    private static final int LONGEST_NAME = 64 * 1024;
    private static final double MOST_GROWTH = 1 << 24;
    private static final Pattern BACK_REFERENCE = Pattern.compile("[ST][0-9A-Z]{0,2}_");
    private static final Map<String, String> CACHE = new ConcurrentHashMap<>();
    private static final @Nullable CxxDemangler INSTANCE = link();

    private final MethodHandle demangle;
    private final MethodHandle free;

    private CxxDemangler(MethodHandle demangle, MethodHandle free) {
        this.demangle = demangle;
        this.free = free;
    }

    /** The demangled name, or the symbol itself if it is not valid or this is not a Linux with libstdc++. */
    static String demangle(String symbol) {
        if (INSTANCE == null) {
            return symbol;
        }
        if (CACHE.size() > CACHE_LIMIT) {
            CACHE.clear();
        }
        return CACHE.computeIfAbsent(symbol, INSTANCE::call);
    }

    private static @Nullable CxxDemangler link() {
        if (!System.getProperty("os.name").equals("Linux")) {
            return null;
        }
        SymbolLookup library;
        Linker linker;
        try {
            linker = Linker.nativeLinker();
            library = SymbolLookup.libraryLookup("libstdc++.so.6", Arena.global());
        } catch (IllegalArgumentException | UnsupportedOperationException absent) {
            return null;
        }
        ValueLayout pointer = ValueLayout.ADDRESS;
        return new CxxDemangler(
                linker.downcallHandle(
                        library.findOrThrow("__cxa_demangle"),
                        FunctionDescriptor.of(pointer, pointer, pointer, pointer, pointer)),
                linker.downcallHandle(linker.defaultLookup().findOrThrow("free"), FunctionDescriptor.ofVoid(pointer)));
    }

    /** Each reference to an earlier part can double the text, so a short symbol could expand without end. */
    private static boolean couldExplode(String symbol) {
        Map<String, Integer> uses = new HashMap<>();
        BACK_REFERENCE.matcher(symbol).results().forEach(found -> uses.merge(found.group(), 1, Integer::sum));
        return uses.values().stream().mapToDouble(count -> count + 1).reduce(1, (a, b) -> a * b) > MOST_GROWTH;
    }

    private String call(String symbol) {
        if (couldExplode(symbol)) {
            return symbol;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment none = MemorySegment.NULL;
            MemorySegment result = (MemorySegment) demangle.invokeExact(arena.allocateFrom(symbol), none, none, none);
            if (result.address() == 0) {
                return symbol;
            }
            String name = result.reinterpret(Long.MAX_VALUE).getString(0);
            free.invokeExact(result);
            return name.length() > LONGEST_NAME ? symbol : name;
        } catch (Throwable e) {
            throw new IllegalStateException("cannot call __cxa_demangle", e);
        }
    }
}
