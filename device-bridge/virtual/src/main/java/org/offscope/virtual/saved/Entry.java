package org.offscope.virtual.saved;

/** What a frame can say. Frames store the ordinal. */
enum Entry {
    /** A region of zeros: its address, kind, name and size. */
    PLACE,
    /** As {@link #PLACE}, for a region that is gone. */
    RELEASE,
    /** An address, a size, and the size and bytes of their LZ4 block. */
    WRITE,
    /** As {@link #WRITE}, for a piece of the host's memory that only this launch has. */
    HOST,
    /** The next free address, the limits of heap and stack, the kernel's symbol, grid, block, shared bytes and arguments. */
    LAUNCH;

    static final int VERSION = 2;
    static final int HEADER_BYTES = 20;
    /** Of one {@link #WRITE}. */
    static final int LARGEST_BYTES = 1 << 20;
}
