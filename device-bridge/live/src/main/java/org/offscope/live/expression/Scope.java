package org.offscope.live.expression;

import java.io.IOException;
import java.util.Optional;
import org.offscope.image.dwarf.DataType;

/** The names and the memory that an expression sees. */
public interface Scope {
    /** A variable or constant. A variable without a value has a term that fails with {@link Term.Absent}. */
    Optional<Term> find(String name) throws IOException;

    Optional<DataType> type(String name) throws IOException;

    /** The sentence for a name that is not found. */
    String unknown(String name);

    /** Loads 1, 2, 4 or 8 bytes. The bits above them are undefined. */
    long load(long address, int bytes) throws IOException;

    void store(long address, int bytes, long value) throws IOException;
}
