package org.offscope.app;

import org.offscope.app.shared.UserText;
import org.offscope.trace.Units;

/** How numbers and users' text are written, on the command line and in the window alike. */
public final class Display {

    private Display() {}

    /** Such as {@code 1,204}. */
    public static String count(long value) {
        return Units.count(value);
    }

    /** Such as {@code 1 launch} or {@code 1,204 launches}. */
    public static String count(long value, String one, String many) {
        return Units.count(value, one, many);
    }

    /** Such as {@code 48 B} or {@code 8.1 KiB}. */
    public static String bytes(long value) {
        return Units.bytes(value);
    }

    /** Such as {@code 850 ns} or {@code 12.30 ms}. */
    public static String duration(long nanos) {
        return Units.duration(nanos);
    }

    /** Such as {@code 0x7f12a0000000}. */
    public static String address(long value) {
        return Units.address(value);
    }

    /** A path or a name without its folders. */
    public static String fileName(String path) {
        return UserText.fileName(path);
    }

    /** Text from a user's file with its control characters replaced, so that it cannot steer a terminal. */
    public static String printable(String text) {
        return UserText.printable(text);
    }
}
