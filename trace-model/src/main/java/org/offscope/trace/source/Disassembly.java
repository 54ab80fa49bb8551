package org.offscope.trace.source;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.offscope.image.DeviceImage;
import org.offscope.image.KernelName;
import org.offscope.image.MalformedImageException;
import org.offscope.image.dwarf.FileLine;
import org.offscope.image.gfx9.Instruction;
import org.offscope.image.gfx9.MachineCode;
import org.offscope.trace.SourceLocation;

/** Internal: an AMD kernel's instructions, and those of the functions that it names, each run under its source line. */
public final class Disassembly {
    public enum Kind {
        FUNCTION,
        SOURCE,
        INSTRUCTION
    }

    public record Row(Kind kind, String text) {}

    private final MachineCode code;
    private final List<Path> folders;
    private final Map<String, List<String>> sources = new HashMap<>();

    /** Fails for an image that is not of gfx8 or gfx9. Sources that have moved are looked for in {@code folders}. */
    public Disassembly(DeviceImage image, List<Path> folders) throws MalformedImageException {
        code = new MachineCode(image.bytes());
        this.folders = folders;
    }

    public List<Row> of(String kernel) {
        List<Row> rows = new ArrayList<>();
        List<MachineCode.Function> reached = new ArrayList<>(code.functions().stream()
                .filter(each -> each.symbol().equals(kernel))
                .limit(1)
                .toList());
        Set<Long> seen = new HashSet<>(
                reached.stream().map(MachineCode.Function::address).toList());
        for (int next = 0; next < reached.size(); next++) {
            rows.add(new Row(
                    Kind.FUNCTION, KernelName.parse(reached.get(next).symbol()).demangled() + ":"));
            List<Instruction> body = code.decode(reached.get(next));
            String shown = "";
            for (int i = 0; i < body.size(); i++) {
                Instruction each = body.get(i);
                FileLine line = code.lineAt(each.address());
                String label = line == null ? shown : new SourceLocation(line.file(), line.line(), 0).label();
                if (line != null && !label.equals(shown)) {
                    rows.add(new Row(Kind.SOURCE, (label + "  " + textOf(line)).strip()));
                }
                shown = label;
                Optional<MachineCode.Function> named = MachineCode.addressMadeAt(body, i).stream()
                        .boxed()
                        .findFirst()
                        .flatMap(code::functionAt);
                named.filter(function -> seen.add(function.address())).ifPresent(reached::add);
                String note = each.isBranch()
                        ? "  ; to %x".formatted(each.branchTarget())
                        : named.map(function -> "  ; "
                                        + KernelName.parse(function.symbol()).demangled())
                                .orElse("");
                rows.add(new Row(Kind.INSTRUCTION, "%6x  %s%s".formatted(each.address(), each.text(), note)));
            }
        }
        return rows;
    }

    private String textOf(FileLine line) {
        List<String> lines = sources.computeIfAbsent(line.file(), this::read);
        return line.line() > 0 && line.line() <= lines.size()
                ? lines.get(line.line() - 1).strip()
                : "";
    }

    private List<String> read(String file) {
        Optional<Path> path = SourceFinder.find(file, folders);
        try {
            return path.isEmpty() ? List.of() : SourceFile.read(path.get()).lines();
        } catch (IOException _) {
            return List.of();
        }
    }
}
