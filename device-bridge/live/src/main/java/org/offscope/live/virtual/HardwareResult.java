package org.offscope.live.virtual;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.offscope.live.Mapping;
import org.offscope.live.expression.Part;
import org.offscope.live.scope.LaunchScope;
import org.offscope.trace.Capture;
import org.offscope.trace.Units;
import org.offscope.virtual.Memory;

/** Compares what a replay has left in the mapped variables with what the GPU left there. */
record HardwareResult(Capture capture, Memory memory, LaunchScope scope) {
    /** The {@code sentence} follows the launch's name. */
    record Verdict(boolean agrees, String sentence) {}

    Verdict compare() throws IOException {
        NavigableMap<Long, Capture.Part> pieces = new TreeMap<>();
        capture.all(Capture.Kind.AFTER).forEach(piece -> pieces.put(piece.first(), piece));
        List<String> differences = new ArrayList<>();
        int compared = 0;
        for (Mapping each : scope.mappings()) {
            Map.Entry<Long, Capture.Part> first = pieces.floorEntry(each.deviceAddress());
            if (first != null
                    && first.getValue().holds(each.deviceAddress())
                    && memory.holds(each.deviceAddress(), each.bytes())) {
                compared++;
                differenceIn(
                                each,
                                pieces.subMap(first.getKey(), each.deviceAddress() + each.bytes())
                                        .values())
                        .ifPresent(differences::add);
            }
        }
        return differences.isEmpty()
                ? new Verdict(
                        true,
                        "agrees with the GPU's result in "
                                + Units.count(compared, "mapped variable", "mapped variables") + ".")
                : new Verdict(
                        false,
                        "differs from the GPU's result: " + String.join("; ", differences)
                                + ". A race, the order of a sum and approximate maths can each do that.");
    }

    private Optional<String> differenceIn(Mapping variable, Collection<Capture.Part> pieces) throws IOException {
        long address = variable.deviceAddress();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment onGpu = arena.allocate(variable.bytes());
            for (Capture.Part piece : pieces) {
                long from = Math.max(address, piece.first());
                long to = Math.min(address + variable.bytes(), piece.first() + piece.second());
                MemorySegment.copy(
                        CapturedLaunch.unpack(piece), from - piece.first(), onGpu, from - address, to - from);
            }
            String name = Objects.requireNonNullElse(
                    variable.name(), "an unnamed buffer of " + Units.bytes(variable.bytes()));
            return new BufferDiff(memory.view(address, variable.bytes(), false), onGpu, address, 0)
                    .compare(
                            name,
                            () -> Optional.ofNullable(variable.name())
                                    .flatMap(section -> Part.covering(section, scope, address, variable.bytes())))
                    .map(found -> "%s is %s here and %s there (%s of %s)"
                            .formatted(
                                    found.element(),
                                    found.a(),
                                    found.b(),
                                    Units.count(found.count(), "element", "elements"),
                                    name));
        }
    }
}
