package org.offscope.trace.memory;

/** Sums steps into {@link Totals}, and remembers between which events they were told. */
final class BufferCounter {
    int firstEvent = Integer.MAX_VALUE;
    int lastEvent;
    private int mappings;
    private int copies;
    private int skippedCopies;
    private long bytesToDevice;
    private long bytesFromDevice;

    void add(Step.Kind kind, long bytes, int position) {
        firstEvent = Math.min(firstEvent, position);
        lastEvent = position;
        mappings += kind.beginsMapping() ? 1 : 0;
        copies += kind.isCopy() ? 1 : 0;
        skippedCopies += kind.isSkip() ? 1 : 0;
        bytesToDevice += kind == Step.Kind.COPIED_TO_DEVICE ? bytes : 0;
        bytesFromDevice += kind == Step.Kind.COPIED_FROM_DEVICE ? bytes : 0;
    }

    /** The totals with {@code moreSkips} that are not told yet. */
    Totals totals(int moreSkips) {
        return new Totals(mappings, copies, bytesToDevice, bytesFromDevice, skippedCopies + moreSkips);
    }
}
