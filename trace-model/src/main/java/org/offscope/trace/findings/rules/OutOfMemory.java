package org.offscope.trace.findings.rules;

import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.offscope.trace.Column;
import org.offscope.trace.Events;
import org.offscope.trace.Failure;
import org.offscope.trace.Units;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.findings.scan.Detector;
import org.offscope.trace.findings.scan.Draft;
import org.offscope.trace.findings.scan.MappingLifetime;
import org.offscope.trace.findings.scan.ReportedFailure;
import org.offscope.trace.findings.scan.RuleContext;
import org.offscope.trace.findings.scan.Wording;
import org.offscope.trace.memory.Buffer;

/** The device could not allocate. */
public record OutOfMemory(RuleContext context) implements Detector {

    private static final int LISTED = 3;

    @Override
    public Stream<Finding> findings() {
        return ReportedFailure.findings(context, Rule.OUT_OF_MEMORY, this::word);
    }

    private Finding word(ReportedFailure failure, int count) {
        Set<Buffer> served = held(failure)
                .filter(lifetime -> lifetime.origin() > failure.region())
                .map(lifetime -> new Buffer(
                        lifetime.buffer().name(), 0, 0, lifetime.buffer().bytes()))
                .collect(Collectors.toSet());
        Optional<Integer> request = context.itemsOf(failure.region()).stream()
                .filter(item -> !served.contains(new Buffer(context.trace.nameOf(item), 0, 0, bytes(item))))
                .filter(item -> !wasPresent(item, failure))
                .max(Comparator.comparingLong(this::bytes));
        String name = request.map(context.trace::nameOf).orElse(null);
        Draft draft = failure.draft(context, name).times(count);
        String message = "The device could not allocate" + failure.rank().on() + ": " + failure.quote();
        if (request.isPresent()) {
            draft.addBytes(bytes(request.get())).cite("The largest request", request.get());
            message += " The construct's largest request is " + (name == null ? "" : name + ", ")
                    + Units.bytes(bytes(request.get())) + ".";
        }
        return draft.finish(
                Severity.ERROR,
                Draft.provenIf(failure.report().kind() == Failure.Kind.OUT_OF_MEMORY),
                message + holders(failure),
                "Check the section's length, release mappings that are no longer needed, or work in pieces. With MPI, check that the ranks do not all use one device.");
    }

    /** Such an item needed no memory. A log gives no address, and then the name and size decide. */
    private boolean wasPresent(int item, ReportedFailure failure) {
        long address = context.events.get(Column.HOST_ADDRESS, item);
        String name = context.trace.nameOf(item);
        return held(failure)
                .filter(lifetime -> lifetime.origin() < failure.region())
                .map(MappingLifetime::buffer)
                .anyMatch(buffer -> address != Events.ABSENT
                        ? buffer.holds(address)
                        : name != null && name.equals(buffer.name()) && buffer.bytes() >= bytes(item));
    }

    /** An allocation that failed has an event but no address. */
    private Stream<MappingLifetime> held(ReportedFailure failure) {
        return failure.live().stream()
                .filter(lifetime -> lifetime.buffer().bytes() > 0)
                .filter(lifetime ->
                        lifetime.origin() < failure.region() || lifetime.mapping.deviceAddress() != Events.ABSENT);
    }

    private String holders(ReportedFailure failure) {
        Map<String, Long> byName = held(failure)
                .collect(Collectors.groupingBy(
                        lifetime -> Objects.requireNonNullElse(lifetime.buffer().name(), "unnamed buffers")
                                + Wording.at(context.trace, lifetime.origin()),
                        TreeMap::new,
                        Collectors.summingLong(lifetime -> lifetime.buffer().bytes())));
        if (byName.isEmpty()) {
            failure.presentTable(context)
                    .forEach(row -> byName.merge(
                            Objects.requireNonNullElse(context.trace.nameOf(row), "unnamed buffers"),
                            bytes(row),
                            Long::sum));
        }
        if (byName.isEmpty()) {
            return "";
        }
        long total = byName.values().stream().mapToLong(Long::longValue).sum();
        return byName.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(LISTED)
                .map(entry -> entry.getKey() + " (" + Units.bytes(entry.getValue()) + ")")
                .collect(Collectors.joining(", ", " " + Units.bytes(total) + " were mapped, most of it by ", "."));
    }

    private long bytes(int item) {
        return context.events.get(Column.BYTES, item);
    }
}
