package org.offscope.trace.query;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.offscope.image.DeviceImage;
import org.offscope.image.Kernarg;
import org.offscope.image.KernelArgument;
import org.offscope.image.KernelName;
import org.offscope.image.dwarf.ArgumentNames;
import org.offscope.trace.Dispatch;
import org.offscope.trace.MapType;
import org.offscope.trace.Trace;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.recording.OpenLaunch;

/**
 * A launch's dispatch packet and kernarg segment, field by field, as an AMD runtime wrote them.
 *
 * @param hostcall a sentence on the hostcall slot
 */
public record LiveKernarg(List<Field> packet, List<Field> arguments, String hostcall) {
    /** The packet's fields, each with its size. */
    private static final String PACKET =
            "header 2 setup 2 workgroup_size_x 2 workgroup_size_y 2 workgroup_size_z 2 - 2 grid_size_x 4 grid_size_y 4 grid_size_z 4 private_segment_size 4 group_segment_size 4 kernel_object 8 kernarg_address 8 - 8 completion_signal 8";

    private static final int MOST_BYTES_SHOWN = 32;

    public record Field(int offset, int bytes, String name, String value) {
        /** With its value in the user's type too, if that is among some by name and reads otherwise. */
        public String valueWith(Map<String, String> typed) {
            return typed.getOrDefault(name, value).equals(value) ? value : value + " (" + typed.get(name) + ")";
        }
    }

    /** Empty unless the recording has the launch's dispatch, and one of the images has its kernel. */
    public static Optional<LiveKernarg> of(Trace trace, int launch, List<DeviceImage> images) {
        KernelName name = trace.dispatchOf(launch)
                .map(_ -> trace.kernelOf(launch))
                .map(TracedKernel::name)
                .orElse(null);
        if (name == null) {
            return Optional.empty();
        }
        Dispatch dispatch = trace.dispatchOf(launch).orElseThrow();
        return images.stream()
                .filter(image -> image.target().isAmd())
                .flatMap(image -> Stream.ofNullable(image.kernel(name.symbol())))
                .flatMap(kernel -> Stream.ofNullable(kernel.kernarg()))
                .filter(layout -> layout.size() == dispatch.kernargBytes())
                .findFirst()
                .map(layout -> new LiveKernarg(
                        packetOf(dispatch.packet()),
                        argumentsOf(layout, dispatch.kernarg(), namesOf(OpenLaunch.of(trace, launch))),
                        hostcallOf(layout, dispatch)));
    }

    private static List<Field> packetOf(MemorySegment packet) {
        List<Field> fields = new ArrayList<>();
        String[] words = PACKET.split(" ", -1);
        for (int i = 0, offset = 0; i < words.length; offset += Integer.parseInt(words[i + 1]), i += 2) {
            int bytes = Integer.parseInt(words[i + 1]);
            if (!words[i].equals("-")) {
                fields.add(new Field(offset, bytes, words[i], print(packet.asSlice(offset, bytes), i == 0)));
            }
        }
        return fields;
    }

    /** By slot, from the map clauses. */
    private static List<String> namesOf(OpenLaunch launch) {
        List<String> names = new ArrayList<>(launch.items().stream()
                .filter(item -> item.type().has(MapType.KERNEL_PARAMETER))
                .map(item -> Objects.toString(item.name(), ""))
                .toList());
        if (launch.convention() == OpenLaunch.Convention.HIDDEN_FIRST
                || launch.convention() == OpenLaunch.Convention.HIDDEN_LAST) {
            names.add(
                    launch.convention() == OpenLaunch.Convention.HIDDEN_FIRST ? 0 : names.size(), ArgumentNames.HIDDEN);
        }
        return names;
    }

    private static List<Field> argumentsOf(Kernarg layout, MemorySegment bytes, List<String> names) {
        List<Field> fields = new ArrayList<>();
        for (KernelArgument each : layout.arguments()) {
            String clause = names.size() == layout.explicitCount() && fields.size() < names.size()
                    ? names.get(fields.size())
                    : "";
            String name = each.isImplicit()
                    ? each.kind()
                    : each.name() != null ? each.name() : clause.isEmpty() ? "arg " + fields.size() : clause;
            fields.add(new Field(
                    each.offset(),
                    each.size(),
                    name,
                    each.end() > bytes.byteSize()
                            ? ""
                            : print(
                                    bytes.asSlice(each.offset(), each.size()),
                                    each.kind().contains("buffer"))));
        }
        return fields;
    }

    /** An address or a large number is in hex, and a struct in bytes. */
    private static String print(MemorySegment value, boolean isHex) {
        if (value.byteSize() > Long.BYTES) {
            return HexFormat.ofDelimiter(" ")
                            .formatHex(value.asSlice(0, Math.min(value.byteSize(), MOST_BYTES_SHOWN))
                                    .toArray(JAVA_BYTE))
                    + (value.byteSize() > MOST_BYTES_SHOWN ? " ..." : "");
        }
        long bits = MemorySegment.ofArray(new long[1]).copyFrom(value).get(JAVA_LONG, 0);
        return isHex || bits >>> 28 != 0 ? "0x" + Long.toHexString(bits) : String.valueOf(bits);
    }

    private static String hostcallOf(Kernarg layout, Dispatch dispatch) {
        int slot = layout.hostcallOffset().orElse(-1);
        if (slot < 0 || slot + Long.BYTES > dispatch.kernargBytes()) {
            return "This kernel has no hostcall slot.";
        }
        long written = dispatch.kernarg().get(JAVA_LONG_UNALIGNED, slot);
        return "The runtime wrote 0x%x into the hostcall slot at offset %d. ".formatted(written, slot)
                + (dispatch.suppliedHostcall() != 0
                        ? "Offscope then supplied its own buffer, at 0x%x.".formatted(dispatch.suppliedHostcall())
                        : written == 0 ? "A hostcall would fault." : "That is its buffer.");
    }
}
