package org.offscope.app.cli.image;

import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.offscope.app.shared.JsonWriter;
import org.offscope.image.DebugBit;
import org.offscope.image.DeviceImage;
import org.offscope.image.Field;
import org.offscope.image.Global;
import org.offscope.image.HostcallGuess;
import org.offscope.image.ImageFile;
import org.offscope.image.Kernarg;
import org.offscope.image.Kernel;
import org.offscope.image.KernelArgument;
import org.offscope.image.KernelEnvironment;
import org.offscope.image.KernelName;
import org.offscope.image.Origin;
import org.offscope.image.Placement;
import org.offscope.image.Structure;

/** Writes {@code inspect --json}. docs/images.md describes the keys, which are a contract. */
final class JsonReport {
    private final JsonWriter json;

    /** Meanings are written once at the end, not again for each of thousands of kernels. */
    private final Map<String, String> meanings = new LinkedHashMap<>();

    JsonReport(JsonWriter json) {
        this.json = json;
    }

    void write(ImageFile file) {
        json.objects("images", file.images(), this::image)
                .objects(
                        "problems",
                        file.problems(),
                        problem -> origin(problem.origin()).put("cause", problem.cause()))
                .object("meanings", meanings, all -> all.forEach(json::put));
    }

    private void image(DeviceImage image) {
        json.put("arch", image.arch())
                .put("features", image.target().features())
                .put("format", image.format().id())
                .put("codeObjectVersion", image.target().codeObjectVersion());
        origin(image.origin())
                .put("size", image.bytes().byteSize())
                .put("producers", image.producers())
                .object("deviceEnvironment", image.deviceEnvironment(), this::structure)
                .object("debugKind", List.of(DebugBit.values()), bits -> bits.forEach(bit -> verdict(bit, image)))
                .objects("kernels", image.kernels(), this::kernel)
                .objects("globals", image.globals(), this::global);
    }

    private void verdict(DebugBit bit, DeviceImage image) {
        json.object(
                bit.id(),
                image.debugVerdict(bit),
                verdict -> json.put("mask", bit.mask())
                        .put("answer", verdict.answer().id())
                        .put("reason", verdict.reason().id())
                        .put("evidence", verdict.evidence())
                        .put("remedy", verdict.remedy())
                        .put("caution", verdict.caution()));
    }

    private void global(Global global) {
        json.put("name", global.name()).put("demangled", global.demangled());
        json.put("size", global.size()).put("kind", global.kind().id());
        placement(global.placement());
    }

    private void kernel(Kernel kernel) {
        KernelName name = kernel.name();
        json.put("name", name.symbol())
                .put("function", name.function())
                .put("demangled", name.demangled())
                .put("line", name.line() > 0 ? name.line() : null)
                .put(
                        "execMode",
                        kernel.execMode() == null ? null : kernel.execMode().id())
                .object("environment", kernel.environment(), this::environment)
                .objects("modeVariables", kernel.modeVariables(), this::structure)
                .object("kernarg", kernel.kernarg(), this::kernarg)
                .object(
                        "resources",
                        kernel.resources().values(),
                        all -> all.forEach((kind, n) -> json.put(kind.id(), n)));
    }

    private void environment(KernelEnvironment environment) {
        structure(environment.structure());
        json.put("sourceLocation", environment.sourceLocation())
                .object("ident", environment.ident(), this::structure)
                .object("dynamicEnvironment", environment.dynamic(), this::structure);
    }

    private void structure(Structure structure) {
        json.put("symbol", structure.symbol()).put("size", structure.size()).put("layout", structure.layout());
        placement(structure.placement());
        json.putIfKnown("bytes", structure.isKnown() ? null : HexFormat.of().formatHex(structure.toArray()));
        for (Field field : structure.fields()) {
            if (!field.isPointer()) {
                json.put(field.name(), field.value());
                meanings.putIfAbsent(field.name(), field.meaning());
            }
        }
    }

    private void placement(Placement placement) {
        json.put("section", placement.section())
                .put("exported", placement.exported())
                .put("writableBeforeLoad", placement.writableBeforeLoad())
                .putIfKnown("imageOffset", placement.imageOffset());
    }

    private void kernarg(Kernarg kernarg) {
        json.put("size", kernarg.size()).put("hostcallOffset", kernarg.hostcallOffset());
        HostcallGuess guess = kernarg.hostcallGuess();
        if (guess != null) {
            json.object(
                    "hostcallGuess",
                    guess.outcome(),
                    outcome -> json.put("offset", guess.offset()).put("outcome", outcome.id()));
        }
        if (kernarg.described()) {
            json.put("explicitCount", kernarg.explicitCount())
                    .put("implicitCount", kernarg.implicitCount())
                    .objects("args", kernarg.arguments(), this::argument);
        }
    }

    private void argument(KernelArgument argument) {
        json.put("offset", argument.offset()).put("size", argument.size());
        json.put("kind", argument.kind()).putIfKnown("name", argument.name());
        meanings.computeIfAbsent(argument.kind(), _ -> argument.meaning());
    }

    private JsonWriter origin(Origin origin) {
        return json.put("offset", origin.offset()).put("containers", origin.containers());
    }
}
