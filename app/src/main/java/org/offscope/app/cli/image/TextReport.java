package org.offscope.app.cli.image;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.offscope.app.cli.Page;
import org.offscope.image.DebugBit;
import org.offscope.image.DebugVerdict;
import org.offscope.image.DeviceImage;
import org.offscope.image.ExecMode;
import org.offscope.image.Field;
import org.offscope.image.Global;
import org.offscope.image.HostcallGuess;
import org.offscope.image.ImageFile;
import org.offscope.image.Kernarg;
import org.offscope.image.KernargSpan;
import org.offscope.image.Kernel;
import org.offscope.image.LaunchGeometry;
import org.offscope.image.Structure;
import org.offscope.image.Target;
import org.offscope.trace.Units;

/** Writes {@code inspect} as a page for people. */
final class TextReport {
    static final String WHY_NO_IMAGE = "Build with -fopenmp and --offload-arch (Clang) or -foffload (GCC, which makes"
            + " images only when it links).";

    private static final int HEX_ROW = 16;

    private TextReport() {}

    static void write(ImageFile file, PrintStream out) {
        Page page = new Page(out);
        List<DeviceImage> images = file.images();
        if (images.isEmpty()) {
            page.text(file.name() + ": no device image. " + WHY_NO_IMAGE);
            return;
        }
        long kernels =
                images.stream().mapToLong(image -> image.kernels().size()).sum();
        page.line(file.name() + ": " + Units.count(images.size(), "device image", "device images") + ", "
                + Units.count(kernels, "kernel", "kernels"));
        for (int i = 0; i < images.size(); i++) {
            Target target = images.get(i).target();
            image(images.get(i), page.section("Image " + (i + 1) + ": " + target.id() + ", " + target.formatTitle()));
        }
        if (!file.problems().isEmpty()) {
            Page damaged = page.section("Parts that could not be read");
            file.problems().forEach(problem -> damaged.text(problem.describe()));
        }
    }

    private static void image(DeviceImage image, Page page) {
        page.text(
                Units.bytes(image.bytes().byteSize()) + " at " + image.origin().describe());
        image.producers().forEach(page::text);
        Structure environment = image.deviceEnvironment();
        if (environment == null) {
            page.section("Device environment: none").text("Only images linked with LLVM's device runtime have one.");
        } else {
            structure(environment, page).text(environment.placement().storage().meaning());
        }
        verdicts(image, page.section("Can DebugKind work here?"));
        if (!image.globals().isEmpty()) {
            globals(image.globals(), page.section("Globals"));
        }
        for (Kernel kernel : image.kernels()) {
            ExecMode mode = kernel.execMode();
            String badge = mode == null ? "" : " [" + mode.id() + "]";
            kernel(image, kernel, page.section("Kernel " + kernel.name().label() + badge));
        }
    }

    private static void verdicts(DeviceImage image, Page page) {
        List<List<String>> rows = new ArrayList<>();
        DebugVerdict previous = null;
        for (DebugBit bit : DebugBit.values()) {
            DebugVerdict verdict = image.debugVerdict(bit);
            String caution = verdict.caution() == null ? "" : verdict.caution() + " ";
            String text =
                    verdict.equals(previous) ? "As above." : verdict.evidence() + " " + caution + verdict.remedy();
            rows.add(List.of(
                    bit.mask() + " " + bit.id(),
                    verdict.answer().id(),
                    verdict.reason().title(),
                    text));
            previous = verdict;
        }
        page.table(rows);
    }

    private static void globals(List<Global> globals, Page page) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("bytes", "section", "kind", "name"));
        for (Global global : globals) {
            rows.add(List.of(
                    Units.count(global.size()),
                    global.placement().section(),
                    global.kind().id(),
                    global.demangled()));
        }
        page.table(rows);
    }

    private static void kernel(DeviceImage image, Kernel kernel, Page page) {
        List<List<String>> facts = new ArrayList<>();
        facts.add(List.of("Symbol", kernel.name().symbol()));
        facts.add(List.of("Function", kernel.name().demangled()));
        if (kernel.execMode() != null) {
            facts.add(List.of("Mode", kernel.execMode().meaning()));
        }
        LaunchGeometry geometry = LaunchGeometry.ofLimits(image.target(), kernel);
        if (geometry != null) {
            facts.add(List.of("Largest block", geometry.describeBlock()));
        }
        page.table(facts);
        kernel.structures().forEach(structure -> structure(structure, page));
        Kernarg kernarg = kernel.kernarg();
        if (kernarg != null) {
            kernarg(kernarg, page.section("Arguments: " + kernarg.describe()));
        }
        List<List<String>> resources = new ArrayList<>();
        kernel.resources()
                .values()
                .forEach((resource, amount) ->
                        resources.add(List.of(resource.title(), Units.count(amount), resource.meaning())));
        if (!resources.isEmpty()) {
            page.section("Resources").table(resources);
        }
    }

    private static Page structure(Structure structure, Page parent) {
        Page page = parent.section(structure.title() + ": " + structure.describe());
        if (structure.symbol() != null) {
            page.line(structure.symbol());
        }
        List<List<String>> rows = new ArrayList<>();
        for (Field field : structure.fields()) {
            boolean wide = field.display().length() > Page.WIDEST_COLUMN;
            String text = wide ? field.display() + " " + field.meaning() : field.meaning();
            rows.add(List.of("+" + field.offset(), field.name(), wide ? "→" : field.display(), text));
        }
        byte[] bytes = structure.toArray();
        for (int at = 0; !structure.isKnown() && at < bytes.length; at += HEX_ROW) {
            String hex = HexFormat.ofDelimiter(" ").formatHex(bytes, at, Math.min(at + HEX_ROW, bytes.length));
            rows.add(List.of("+" + at, hex));
        }
        page.table(rows);
        return page;
    }

    private static void kernarg(Kernarg kernarg, Page page) {
        KernargText.draw(kernarg, page);
        HostcallGuess guess = kernarg.hostcallGuess();
        page.text(kernarg.describeHostcall() + (guess == null ? "" : " " + guess.describe()));
        List<List<String>> rows = new ArrayList<>();
        for (KernargSpan span : kernarg.spans()) {
            if (span.role() != KernargSpan.Role.PADDING) {
                rows.add(List.of("+" + span.offset(), span.size() + " B", span.label(), span.meaning()));
            }
        }
        page.table(rows);
    }
}
