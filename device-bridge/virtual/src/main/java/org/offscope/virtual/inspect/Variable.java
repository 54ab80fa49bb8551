package org.offscope.virtual.inspect;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.offscope.image.dwarf.DataType;

/**
 * A variable of the user's, as one thread sees it at one place.
 *
 * @param location null if its value cannot be known
 * @param absence why not, such as {@code optimised out}; otherwise empty
 */
public record Variable(String name, DataType type, @Nullable Location location, String absence) {
    public static final String OPTIMISED_OUT = "optimised out; compile with -O0 -g";
    public static final String NOT_YET_SET = "not yet set";

    /** Where it is for the thread that its {@link StackFrame} has at the moment. */
    public sealed interface Location {}

    public record InMemory(Computed address) implements Location {}

    public record InRegister(Computed bits) implements Location {}

    @FunctionalInterface
    public interface Computed {
        long get() throws IOException;
    }

    static Variable at(String name, DataType type, Computed address) {
        return new Variable(name, type, new InMemory(address), "");
    }

    static Variable absent(String name, DataType type, String why) {
        return new Variable(name, type, null, why);
    }
}
