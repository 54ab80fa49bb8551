package org.offscope.virtual.inspect;

import java.lang.foreign.MemorySegment;
import org.offscope.virtual.Place;
import org.offscope.virtual.ThreadId;

/**
 * One thread's write to watched bytes.
 *
 * @param before the bytes as they were; {@code after} has them as the write left them
 */
public record Write(ThreadId thread, Place place, MemorySegment before, MemorySegment after) {}
