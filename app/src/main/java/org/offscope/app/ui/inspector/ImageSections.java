package org.offscope.app.ui.inspector;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.offscope.image.DeviceImage;
import org.offscope.image.ExecMode;
import org.offscope.image.Field;
import org.offscope.image.Kernarg;
import org.offscope.image.Kernel;
import org.offscope.image.KernelName;
import org.offscope.image.Structure;
import org.offscope.trace.Units;

/** What the inspector says of things in an image. */
final class ImageSections {
    private ImageSections() {}

    static InspectorSection.Builder name(KernelName name) {
        return new InspectorSection.Builder()
                .add("Function", name.demangled())
                .add("Line", name.line() > 0 ? Integer.toString(name.line()) : "")
                .add("Symbol", name.symbol());
    }

    static List<InspectorSection> kernel(Kernel kernel, String source) {
        InspectorSection.Builder facts = name(kernel.name());
        ExecMode mode = kernel.execMode();
        if (mode != null) {
            facts.add("Mode", mode.id(), mode.meaning());
        }
        Kernarg kernarg = kernel.kernarg();
        if (kernarg != null) {
            OptionalInt hostcall = kernarg.hostcallOffset();
            facts.add("Kernarg size", Units.bytes(kernarg.size()), "The block of memory that carries the arguments.")
                    .add(
                            "Arguments",
                            kernarg.described()
                                    ? kernarg.explicitCount() + " explicit, " + kernarg.implicitCount() + " implicit"
                                    : "")
                    .add(
                            "Hostcall slot",
                            hostcall.isPresent() ? "offset " + hostcall.getAsInt() : "",
                            "Points to the buffer through which the kernel calls the host, as for printf.");
        }
        kernel.resources()
                .values()
                .forEach((resource, value) -> facts.add(resource.title(), Units.count(value), resource.meaning()));
        List<InspectorSection> sections = new ArrayList<>(List.of(facts.build("Kernel", source)));
        kernel.structures().forEach(structure -> sections.add(structure(structure)));
        return sections;
    }

    static List<InspectorSection> image(DeviceImage image, String file) {
        InspectorSection facts = new InspectorSection.Builder()
                .add("Processor", image.target().id())
                .add("Format", image.target().formatTitle())
                .add("Size", Units.bytes(image.bytes().byteSize()))
                .add("Kernels", Units.count(image.kernels().size()))
                .add("Made by", String.join("\n", image.producers()))
                .build("Image", "Read from " + file + ", " + image.origin().describe());
        Structure environment = image.deviceEnvironment();
        return environment == null ? List.of(facts) : List.of(facts, structure(environment));
    }

    private static InspectorSection structure(Structure structure) {
        InspectorSection.Builder facts = new InspectorSection.Builder();
        for (Field field : structure.fields()) {
            facts.add(field.name(), field.display(), field.meaning());
        }
        return facts.build(
                structure.title(),
                Units.count(structure.size(), "byte", "bytes") + " in "
                        + structure.placement().section());
    }
}
