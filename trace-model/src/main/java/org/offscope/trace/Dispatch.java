package org.offscope.trace;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * What an AMD runtime handed to the device for a launch.
 *
 * @param packet the 64 bytes of its dispatch packet
 * @param written its kernarg segment, up to the last byte that is not 0
 * @param suppliedHostcall what the virtual device put in the hostcall slot afterwards, or 0
 */
public record Dispatch(MemorySegment packet, int kernargBytes, MemorySegment written, long suppliedHostcall) {
    /** The whole kernarg segment. */
    public MemorySegment kernarg() {
        return MemorySegment.ofArray(Arrays.copyOf(written.toArray(JAVA_BYTE), kernargBytes));
    }
}
