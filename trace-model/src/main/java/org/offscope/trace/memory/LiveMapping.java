package org.offscope.trace.memory;

/** A mapping in a {@link MappingTable}, with its reference count as it stands. */
final class LiveMapping {
    final Mapping mapping;
    long references;
    boolean inferred;

    LiveMapping(Mapping mapping, long references, boolean inferred) {
        this.mapping = mapping;
        this.references = references;
        this.inferred = inferred;
    }

    void count(long now, boolean isInferred) {
        references = now;
        inferred = isInferred;
    }

    TableEntry snapshot() {
        return new TableEntry(mapping, references, inferred);
    }
}
