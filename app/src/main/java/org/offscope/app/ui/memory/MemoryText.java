package org.offscope.app.ui.memory;

import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.offscope.app.shared.UserText;
import org.offscope.app.ui.common.EventText;
import org.offscope.trace.Events;
import org.offscope.trace.Lane;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.Trace;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.Units;
import org.offscope.trace.memory.AddressMatch;
import org.offscope.trace.memory.Buffer;
import org.offscope.trace.memory.Gap;
import org.offscope.trace.memory.Step;
import org.offscope.trace.memory.TableEntry;
import org.offscope.trace.memory.Totals;

/** The Memory tab's sentences. What a source does not tell is an empty string. */
final class MemoryText {
    private MemoryText() {}

    static String tableTitle(Trace trace, MemoryViewModel.Table table) {
        long bytes = table.entries().stream()
                .mapToLong(entry -> Math.max(0, entry.mapping().buffer().bytes()))
                .sum();
        String held = table.entries().isEmpty()
                ? "No mapping"
                : Units.count(table.entries().size(), "mapping", "mappings") + ", " + Units.bytes(bytes) + ",";
        if (table.event() == Events.NONE) {
            return held + " after the last event";
        }
        EventText event = new EventText(trace, table.event());
        int rank = trace.laneOf(table.event()).rank();
        return held + (rank == Lane.UNKNOWN ? "" : " on rank " + rank) + " after event " + eventNumber(table.event())
                + " (" + UserText.printable((event.kind().title() + " " + event.subject()).strip()) + ")";
    }

    static String identity(Buffer buffer) {
        StringJoiner parts = new StringJoiner(" ");
        parts.add(bytes(buffer.bytes()));
        if (buffer.name() != null && buffer.hostAddress() != Events.ABSENT) {
            parts.add("at " + address(buffer.hostAddress()));
        }
        if (buffer.rank() != Lane.UNKNOWN) {
            parts.add("on rank " + buffer.rank());
        }
        return parts.toString().strip();
    }

    static String totals(Totals totals, List<Gap> gaps) {
        StringJoiner parts = new StringJoiner(" · ");
        if (totals.mappings() > 0) {
            parts.add("mapped " + Units.count(totals.mappings()) + "×");
        }
        if (!gaps.contains(Gap.COPIES)) {
            parts.add(Units.bytes(totals.bytesToDevice()) + " in");
            parts.add(Units.bytes(totals.bytesFromDevice()) + " out");
        }
        if (totals.skippedCopies() > 0) {
            parts.add(Units.count(totals.skippedCopies(), "copy", "copies") + " skipped");
        }
        return parts.toString();
    }

    static String caveat(Trace trace, List<Gap> gaps) {
        if (gaps.isEmpty()) {
            return "";
        }
        String missing = "This " + (trace.runs().isEmpty() ? "log" : "recording") + " does not show "
                + gaps.stream().map(Gap::missing).collect(Collectors.joining(" or "))
                + ". What is marked inferred follows from OpenMP's rules.";
        int bits = gaps.stream().mapToInt(Gap::infoBit).sum();
        return trace.runs().isEmpty()
                ? missing + " With LLVM, add " + bits + " to LIBOMPTARGET_INFO, or set it to -1."
                : missing;
    }

    static String verdict(long address, List<AddressMatch> matches) {
        String asked = Units.address(address);
        if (matches.isEmpty()) {
            return "No buffer in this trace held " + asked + " or lay within 64 KiB of it, on the host or on a device.";
        }
        AddressMatch best = matches.getFirst();
        String name = UserText.printable(best.buffer().label());
        return (best.inside() ? asked + " is " : "No buffer held " + asked + ". It is ") + offset(best) + " of " + name
                + (best.onDevice() ? " on the device." : " on the host.");
    }

    static String offset(AddressMatch match) {
        if (match.inside()) {
            return "byte " + Units.count(match.offset());
        } else if (match.offset() < 0) {
            return Units.count(match.distance(), "byte", "bytes") + " before the start";
        }
        return match.distance() == 1
                ? "just past the end"
                : Units.count(match.distance() - 1, "byte", "bytes") + " past the end";
    }

    static String references(TableEntry entry) {
        if (entry.references() == Events.ABSENT) {
            return "";
        }
        String count = entry.references() == Events.INFINITE_REFERENCES ? "infinite" : Units.count(entry.references());
        return entry.inferred() ? count + " (inferred)" : count;
    }

    /** As the event table numbers it. */
    static String eventNumber(int event) {
        return Units.count(event);
    }

    static String place(Trace trace, int event) {
        SourceLocation place = Step.placeOf(trace, event);
        return place == null ? "" : place.label();
    }

    static String bytes(long bytes) {
        return bytes == Events.ABSENT ? "" : Units.bytes(bytes);
    }

    static String address(long address) {
        return address == Events.ABSENT ? "" : Units.address(address);
    }

    static String lanePart(int number) {
        return number == Lane.UNKNOWN ? "" : Integer.toString(number);
    }

    static String writers(Map<TracedKernel, List<Integer>> launches) {
        return launches.isEmpty()
                ? ""
                : launches.entrySet().stream()
                        .map(each -> UserText.printable(each.getKey().label()) + " ("
                                + Units.count(each.getValue().size(), "launch", "launches") + ")")
                        .collect(Collectors.joining(", ", "Written by ", ""));
    }
}
