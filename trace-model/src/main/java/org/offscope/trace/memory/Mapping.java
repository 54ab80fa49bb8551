package org.offscope.trace.memory;

/**
 * A buffer on a device, from its mapping to its release.
 *
 * @param device its number, or {@link org.offscope.trace.Lane#UNKNOWN}
 * @param deviceAddress {@link org.offscope.trace.Events#ABSENT} where the source prints none
 * @param origin the event that created it, or that first showed it if the source leaves creations out
 */
public record Mapping(Buffer buffer, int device, long deviceAddress, int origin) {}
