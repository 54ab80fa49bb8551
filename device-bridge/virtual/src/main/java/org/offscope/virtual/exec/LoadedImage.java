package org.offscope.virtual.exec;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.offscope.image.dwarf.DebugInfo;
import org.offscope.image.dwarf.Die;
import org.offscope.virtual.Kernel;
import org.offscope.virtual.KernelState;
import org.offscope.virtual.Launch;
import org.offscope.virtual.Region;
import org.offscope.virtual.memory.AddressSpace;
import org.offscope.virtual.memory.Allocation;
import org.offscope.virtual.source.SourceLine;

/** An image that a front end has linked, with its variables in a device's memory. Any thread may use it. */
public interface LoadedImage {
    /** A kernel, and how it is started. */
    interface Entry {
        String symbol();

        /** The arguments that the caller passes. */
        List<Kernel.Parameter> parameters();

        int argumentBytes();

        /** The largest block that it was compiled for; 0 if that is not told. */
        int maxThreads();

        Grid grid(Launch launch, AddressSpace memory, long stackLimit, boolean independentLanes);

        /** The depth counter of the device runtime's function trace, if there is one. */
        default OptionalInt indentionLevel(Block block) {
            return OptionalInt.empty();
        }

        /** The arguments, with a buffer in the hostcall slot; empty unless it has such a slot and that holds 0. */
        default Optional<MemorySegment> withHostcallBuffer(MemorySegment arguments) {
            return Optional.empty();
        }
    }

    /** In a wave. */
    int lanes();

    /** The next free address when it was loaded. Loading it from there again gives it the same addresses. */
    long codeAddress();

    /** The address of each function and variable. */
    Map<String, Long> symbols();

    Optional<Entry> kernel(String symbol);

    /** The functions that cannot run because their source file was compiled without {@code -g}. */
    default Set<String> functionsWithoutPtx() {
        return Set.of();
    }

    /** Whether the instruction for an atomic write is that for a plain one. */
    default boolean hidesAtomicWrites() {
        return false;
    }

    /** Whether its variables in shared memory have no symbols. */
    default boolean hidesSharedVariables() {
        return false;
    }

    boolean defines(Allocation allocation);

    /** Whether a device function's symbol, or the line of some instruction, is one of those asked for. */
    boolean hasCode(Predicate<String> functions, Predicate<SourceLine> lines);

    /** The functions that have an instruction on a line. */
    Stream<Code> codeOn(SourceLine line);

    /** The symbols of the functions that call one by name. */
    List<String> callersOf(String symbol);

    /** The addresses of variables in memory, also of those that functions declare. */
    List<Long> variablesNamed(Predicate<String> symbols);

    /** The variables in shared memory that it names, in the order of their addresses. */
    List<Region> sharedVariables();

    /** A block's shared variables, for people. */
    List<KernelState.Value> sharedValues(Block block);

    DebugInfo debugInfo();

    /** The entries of the functions with a symbol. */
    List<Die> entriesOf(String symbol);

    /** The address by which its DWARF knows an instruction. */
    OptionalLong addressOf(Code code, int index);
}
