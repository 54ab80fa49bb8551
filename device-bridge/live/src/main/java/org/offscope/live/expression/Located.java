package org.offscope.live.expression;

import java.lang.foreign.MemorySegment;
import java.util.Optional;
import org.offscope.image.dwarf.DataType;
import org.offscope.live.DebuggerException;

/** Typed bytes at a device address, whose values can be printed from a copy. */
public final class Located {
    static final int MOST_BYTES = 4096;

    private final Term term;
    private final long address;

    Located(Term term, long address) {
        this.term = new Term(term.type(), () -> 0, true, term.field());
        this.address = address;
    }

    Term at(long elsewhere) {
        return new Term(term.type(), () -> elsewhere, true, term.field());
    }

    public long address() {
        return address;
    }

    public int bytes() {
        return (int) term.type().bytes();
    }

    public String print(MemorySegment copy) {
        return Expression.print(term, new Copy(copy));
    }

    private record Copy(MemorySegment bytes) implements Scope {
        @Override
        public Optional<Term> find(String name) {
            return Optional.empty();
        }

        @Override
        public Optional<DataType> type(String name) {
            return Optional.empty();
        }

        @Override
        public String unknown(String name) {
            return name;
        }

        @Override
        public long load(long offset, int size) throws DebuggerException {
            if (offset < 0 || offset > bytes.byteSize() - size) {
                throw new DebuggerException("it lies elsewhere.");
            }
            long[] word = new long[1];
            MemorySegment.copy(bytes, offset, MemorySegment.ofArray(word), 0, size);
            return word[0];
        }

        @Override
        public void store(long offset, int size, long value) {
            throw new UnsupportedOperationException();
        }
    }
}
