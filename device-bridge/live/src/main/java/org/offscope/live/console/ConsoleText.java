package org.offscope.live.console;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.offscope.live.DebugTarget;
import org.offscope.live.LaunchArguments;
import org.offscope.live.Mapping;
import org.offscope.live.SessionState;
import org.offscope.live.debug.Inspector;
import org.offscope.live.virtual.KernelStop;
import org.offscope.virtual.KernelState;
import org.offscope.virtual.Place;

/** The console's lists, in aligned columns. */
final class ConsoleText {
    private ConsoleText() {}

    static String breakpoints(DebugTarget target) {
        Map<Integer, String> labels = new TreeMap<>();
        target.breakpoints().forEach(each -> labels.put(target.numberOf(each), each.label()));
        target.kernelDebugger()
                .ifPresent(device -> device.watchpoints()
                        .forEach(each -> labels.put(target.numberOf(each), "watch " + each.label())));
        return labels.isEmpty()
                ? "No breakpoints"
                : align(labels.entrySet().stream()
                        .map(each -> List.of(String.valueOf(each.getKey()), each.getValue()))
                        .toList());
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

    static String align(List<List<String>> rows) {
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

    static String backtrace(SessionState state, List<Inspector.Frame> frames) {
        StringJoiner lines = new StringJoiner("\n")
                .add(
                        state instanceof SessionState.HeldInKernel(KernelStop stop)
                                ? stop.describeChosen()
                                : state.describe());
        boolean isOnHost = false;
        for (Inspector.Frame frame : frames) {
            Place place = frame.place();
            if (place == null && !isOnHost) {
                isOnHost = true;
                lines.add("Launched on the host by:");
            }
            lines.add((frame.number() < 0 ? "   " : "#" + frame.number() + " ")
                    + frame.description()
                    + (place == null
                            ? ""
                            : " (%s: %s)"
                                    .formatted(
                                            place.position(),
                                            place.instruction().replaceFirst("^(call\\S*) .*", "$1"))));
        }
        return lines.toString();
    }

    static String acrossThreads(String expression, KernelState state, List<Inspector.ThreadValue> values) {
        return byThread(
                expression + " in block " + state.runningBlock() + ", by thread",
                values.stream().map(Inspector.ThreadValue::text).toList());
    }

    static String threads(KernelState state) {
        return byThread(
                "Block %d of %d; earlier blocks have ended, and later ones are not shown"
                        .formatted(state.runningBlock(), state.blocks()),
                state.threads().stream()
                        .map(thread -> thread.describe()
                                + (thread.place() == null
                                        ? ""
                                        : " in " + thread.place().describe()))
                        .toList());
    }

    /** Neighbours with the same text share a line. */
    private static String byThread(String heading, List<String> doings) {
        StringJoiner lines = new StringJoiner("\n").add(heading);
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
