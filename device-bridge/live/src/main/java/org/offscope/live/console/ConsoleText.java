package org.offscope.live.console;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.offscope.live.Breakpoint;
import org.offscope.live.LaunchArguments;
import org.offscope.live.Mapping;
import org.offscope.live.virtual.KernelStop;
import org.offscope.virtual.KernelState;
import org.offscope.virtual.Place;

/** The console's lists, in aligned columns. */
final class ConsoleText {
    private ConsoleText() {}

    static String breakpoints(List<Breakpoint> breakpoints, ToIntFunction<Breakpoint> numbers) {
        List<List<String>> rows = new ArrayList<>();
        breakpoints.forEach(
                breakpoint -> rows.add(List.of(String.valueOf(numbers.applyAsInt(breakpoint)), breakpoint.label())));
        return rows.isEmpty() ? "No breakpoints" : align(rows);
    }

    static String arguments(LaunchArguments launch) {
        List<List<String>> rows = new ArrayList<>();
        if (launch.hasHiddenFirst()) {
            rows.add(launchEnvironment(0));
        }
        for (LaunchArguments.Argument argument : launch.arguments()) {
            rows.add(List.of(
                    "#" + argument.slot(),
                    Objects.requireNonNullElse(argument.name(), "(unnamed)"),
                    argument.type().describe(),
                    argument.bytes() + " bytes",
                    argument.describeValue()));
        }
        if (launch.hasHiddenLast()) {
            rows.add(launchEnvironment(rows.size()));
        }
        return rows.isEmpty() ? "No arguments are known" : align(rows);
    }

    private static List<String> launchEnvironment(int slot) {
        return List.of("#" + slot, "(hidden)", "", "", "the runtime's launch environment");
    }

    static String mappings(List<Mapping> mappings) {
        List<List<String>> rows = new ArrayList<>();
        for (Mapping mapping : mappings) {
            rows.add(List.of(
                    Objects.requireNonNullElse(mapping.name(), "(unnamed)"),
                    mapping.bytes() + " bytes",
                    "host 0x" + Long.toHexString(mapping.hostAddress()),
                    mapping.isShared()
                            ? "shared with device " + mapping.device()
                            : "device " + mapping.device() + " at 0x" + Long.toHexString(mapping.deviceAddress()),
                    mapping.global() ? "global" : ""));
        }
        String note = mappings.stream().anyMatch(Mapping::isShared) ? "\n" + Mapping.SHARED_NOTE : "";
        return rows.isEmpty() ? "Nothing is mapped" : align(rows) + note;
    }

    private static String align(List<List<String>> rows) {
        int[] widths = new int[rows.getFirst().size()];
        for (List<String> row : rows) {
            for (int i = 0; i < widths.length; i++) {
                widths[i] = Math.max(widths[i], row.get(i).length());
            }
        }
        StringJoiner lines = new StringJoiner("\n");
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int i = 0; i < widths.length; i++) {
                line.append(row.get(i)).repeat(' ', widths[i] - row.get(i).length() + 2);
            }
            lines.add(line.toString().stripTrailing());
        }
        return lines.toString();
    }

    static String backtrace(KernelStop stop) {
        StringJoiner lines = new StringJoiner("\n").add(stop.describeChosen());
        List<KernelState.Call> stack = stop.state().stack();
        for (int i = 0; i < stack.size(); i++) {
            Place place = stack.get(i).place();
            lines.add("#%d %s (PTX line %d: %s)".formatted(i, place.describe(), place.ptxLine(), place.instruction()));
        }
        return lines.toString();
    }

    /** Neighbours that do the same share a line. */
    static String threads(KernelState state) {
        StringJoiner lines = new StringJoiner("\n")
                .add("Block %d of %d; earlier blocks have ended, and later ones are not shown"
                        .formatted(state.runningBlock(), state.blocks()));
        List<String> doings = state.threads().stream()
                .map(thread -> thread.describe()
                        + (thread.place() == null ? "" : " in " + thread.place().describe()))
                .toList();
        int first = 0;
        for (int last = 0; last < doings.size(); last++) {
            if (last + 1 == doings.size() || !doings.get(last + 1).equals(doings.get(first))) {
                lines.add("  %-9s %s"
                        .formatted(first == last ? String.valueOf(first) : first + "-" + last, doings.get(first)));
                first = last + 1;
            }
        }
        return lines.toString();
    }

    static String values(List<KernelState.Value> values) {
        return values.isEmpty()
                ? "  none"
                : values.stream()
                        .map(value -> "  %s %s = %s".formatted(value.name(), value.type(), value.value()))
                        .collect(Collectors.joining("\n"));
    }
}
