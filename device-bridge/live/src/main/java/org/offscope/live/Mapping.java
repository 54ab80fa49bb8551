package org.offscope.live;

import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Memory with a copy on the host and one on a device, for as long as the program stays held.
 *
 * @param name the mapped expression or the global's symbol; null without {@code -g}, and with GCC for the heap and the stack
 * @param hostAddress 0 for what a device pointer points to, which {@link HeldLaunch#variable} alone gives
 */
public record Mapping(
        @Nullable String name, int device, long hostAddress, long deviceAddress, long bytes, boolean global) {
    private static final Pattern LAST_SECTION =
            Pattern.compile("(?<=.)\\s*(\\[(?:[^\\[\\]]|\\[[^\\[\\]]*])*]|\\([^()]*\\))$");

    /** What a user should know of memory that {@link #isShared}. */
    public static final String SHARED_NOTE =
            "Shared memory has one copy, the host's. Where no clause gives its size, the size is inferred.";

    /** One of the two copies. */
    public enum Side {
        HOST,
        DEVICE
    }

    /** Such as {@code y} for {@code y[0:n]}. */
    public static String baseName(String expression) {
        String shorter = LAST_SECTION.matcher(expression).replaceFirst("");
        return shorter.length() == expression.length() ? expression : baseName(shorter);
    }

    /** The name, or else the host address. */
    public String label() {
        return name != null ? name : "0x" + Long.toHexString(hostAddress);
    }

    /** Whether there is one copy only, which the device reaches at the host's address. */
    public boolean isShared() {
        return hostAddress == deviceAddress;
    }

    /** Where the first of some mappings that has a host address keeps it on the device. */
    public static OptionalLong onDevice(List<Mapping> mappings, long hostAddress) {
        return mappings.stream()
                .filter(mapping -> mapping.holds(hostAddress))
                .mapToLong(mapping -> mapping.deviceAddress + hostAddress - mapping.hostAddress)
                .findFirst();
    }

    boolean holds(long address) {
        return address >= hostAddress && address - hostAddress < bytes;
    }

    /** The part from an address that it holds, under another name. */
    Mapping from(long address, @Nullable String alias) {
        long skipped = address - hostAddress;
        return new Mapping(alias, device, address, deviceAddress + skipped, bytes - skipped, global);
    }
}
