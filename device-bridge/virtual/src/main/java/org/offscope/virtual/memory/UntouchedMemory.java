package org.offscope.virtual.memory;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

/** Zeros that take no room until they are used. An arena would write them, and LLVM asks for a heap of 512 MiB on AMD. */
@SuppressWarnings("restricted")
final class UntouchedMemory {
    private static final MethodHandle CALLOC =
            function("calloc", FunctionDescriptor.of(ValueLayout.ADDRESS, JAVA_LONG, JAVA_LONG));
    private static final MethodHandle FREE = function("free", FunctionDescriptor.ofVoid(ValueLayout.ADDRESS));

    private UntouchedMemory() {}

    private static MethodHandle function(String name, FunctionDescriptor type) {
        return Linker.nativeLinker()
                .downcallHandle(Linker.nativeLinker().defaultLookup().findOrThrow(name), type);
    }

    static MemorySegment allocate(Arena arena, long bytes) {
        MemorySegment start = (MemorySegment) call(CALLOC, bytes, 1L);
        if (start.address() == 0) {
            throw new OutOfMemoryError();
        }
        return start.reinterpret(bytes, arena, block -> call(FREE, block));
    }

    private static Object call(MethodHandle function, Object... arguments) {
        try {
            return function.invokeWithArguments(arguments);
        } catch (Throwable impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
