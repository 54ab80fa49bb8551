package org.offscope.live.console;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.offscope.image.DeviceImage;
import org.offscope.image.dwarf.ArgumentNames;
import org.offscope.live.DebugTarget;
import org.offscope.live.DebuggerException;
import org.offscope.live.HeldLaunch;
import org.offscope.live.LaunchArguments;
import org.offscope.trace.Progress;
import org.offscope.trace.Units;
import org.offscope.trace.query.EmbeddedImages;
import org.offscope.trace.query.LiveKernarg;
import org.offscope.trace.recording.OpenLaunch;

/** The {@code kernarg} command. */
final class KernargText {
    private KernargText() {}

    static String of(DebugTarget target) throws IOException {
        HeldLaunch launch = target.heldLaunch();
        List<DeviceImage> images = new EmbeddedImages(target.recording())
                .update(Progress.NONE).stream()
                        .flatMap(file -> file.images().stream())
                        .toList();
        Map<String, String> typed = target.inspector().scopeOf(launch, 0).scalarParameters();
        Optional<LiveKernarg> live = LiveKernarg.of(target.recording(), launch.event(), images);
        if (live.isPresent()) {
            return String.join(
                    "\n",
                    "Dispatch packet",
                    table(live.get().packet(), Map.of()),
                    "Kernarg segment",
                    table(live.get().arguments(), typed),
                    live.get().hostcall());
        }

        LaunchArguments given = launch.arguments();
        List<LiveKernarg.Field> fields = new ArrayList<>();
        for (LaunchArguments.Argument each : given.convention() == OpenLaunch.Convention.TABLE
                ? List.<LaunchArguments.Argument>of()
                : given.arguments()) {
            fields.add(new LiveKernarg.Field(
                    each.slot() * Long.BYTES,
                    Long.BYTES,
                    Objects.requireNonNullElse(each.name(), "arg " + each.slot()),
                    each.describeValue()));
        }
        if (given.hasHiddenFirst() || given.hasHiddenLast()) {
            fields.add(
                    given.hasHiddenFirst() ? 0 : fields.size(),
                    new LiveKernarg.Field(
                            given.hasHiddenFirst() ? 0 : fields.size() * Long.BYTES,
                            Long.BYTES,
                            ArgumentNames.HIDDEN,
                            "the runtime's launch environment"));
        }
        if (fields.isEmpty()) {
            throw new DebuggerException(
                    "the bytes of this launch's arguments are not known; 'args' shows its map items.");
        }
        return table(fields, typed)
                + "\nThese are worked out from the map clauses. Only on AMD is the dispatch itself read, with its implicit arguments.";
    }

    private static String table(List<LiveKernarg.Field> fields, Map<String, String> typed) {
        return fields.isEmpty()
                ? "  none"
                : ConsoleText.align(fields.stream()
                        .map(each -> List.of(
                                "  +" + each.offset(),
                                Units.count(each.bytes(), "byte", "bytes"),
                                each.name(),
                                each.valueWith(typed)))
                        .toList());
    }
}
