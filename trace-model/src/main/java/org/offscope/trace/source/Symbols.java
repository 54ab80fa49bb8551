package org.offscope.trace.source;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.image.DeviceImage;
import org.offscope.image.ImageReader;
import org.offscope.image.KernelName;
import org.offscope.image.dwarf.ArgumentNames;
import org.offscope.image.dwarf.Captures;
import org.offscope.image.dwarf.DataType;
import org.offscope.image.dwarf.DebugInfo;
import org.offscope.image.dwarf.Die;
import org.offscope.trace.EmbeddedImage;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.Trace;
import org.offscope.trace.input.Input;

/** Internal: the types of a recorded program's variables, from the DWARF of its images and of its own files. It reads them when it is first asked. */
public final class Symbols {
    /** With {@code isPlace}, the kernel receives the variable's address. So many parameters before it are its {@code lengths}. */
    public record Parameter(String name, DataType type, boolean isPlace, int lengths) {}

    private final Trace trace;
    private final List<DebugInfo> sources = new ArrayList<>();
    private final Map<String, List<Parameter>> parameters = new HashMap<>();
    private final Map<List<Object>, Optional<DataType>> types = new HashMap<>();
    private int imagesRead;

    public Symbols(Trace trace) {
        this.trace = trace;
    }

    public Trace trace() {
        return trace;
    }

    private synchronized List<DebugInfo> sources() {
        for (List<EmbeddedImage> all = trace.images(); imagesRead < all.size(); imagesRead++) {
            parameters.clear();
            types.clear();
            try {
                read(all.get(imagesRead));
            } catch (IOException _) {
                // Then its variables have no types, which is said when one is asked for.
            }
        }
        return List.copyOf(sources);
    }

    /** A file that has been built again since has other images, and its types may be others too. */
    private void read(EmbeddedImage embedded) throws IOException {
        List<MemorySegment> images = ImageReader.read(embedded.bytes(), embedded.owner()).images().stream()
                .map(DeviceImage::bytes)
                .toList();
        images.forEach(image -> sources.add(DebugInfo.of(image)));
        Optional<Path> file = SourceFinder.find(embedded.owner(), SourceFinder.foldersOf(trace));
        if (file.isPresent()) {
            MemorySegment bytes = Input.of(file.get()).bytes();
            List<DeviceImage> own = ImageReader.read(bytes, embedded.owner()).images();
            if (images.stream()
                    .anyMatch(
                            image -> own.stream().anyMatch(each -> each.bytes().mismatch(image) < 0))) {
                sources.add(DebugInfo.of(bytes));
            }
        }
    }

    /** Those of a kernel that clang made, without the runtime's own; empty if they are not described. */
    public synchronized List<Parameter> parametersOf(String kernel) {
        List<DebugInfo> all = sources();
        return parameters.computeIfAbsent(
                kernel,
                _ -> all.stream()
                        .map(info -> parametersIn(info, kernel))
                        .filter(found -> !found.isEmpty())
                        .findFirst()
                        .orElse(List.of()));
    }

    private static List<Parameter> parametersIn(DebugInfo info, String kernel) {
        Map<String, Die> functions = new HashMap<>();
        info.functions()
                .filter(die -> die.symbol().startsWith(kernel))
                .forEach(die -> functions.putIfAbsent(die.symbol(), die));
        Die body = functions.get(kernel + Captures.BODY);
        // On the host, that function has the references itself.
        Die wrapper = info.isOfDevice() ? functions.get(kernel) : body;
        if (wrapper == null
                || body == null
                || wrapper.parameters().size() != body.parameters().size()) {
            return List.of();
        }
        Map<String, Integer> byReference = Captures.byReference(wrapper);
        return body.parameters().stream()
                .filter(die -> !die.name().equals(ArgumentNames.HIDDEN))
                .map(die -> die.type() instanceof DataType.Pointer pointer
                        ? new Parameter(
                                die.name(),
                                byReference.containsKey(die.name())
                                        ? pointer.target().get()
                                        : DataType.Pointer.to(pointer.target().get()),
                                byReference.containsKey(die.name()),
                                byReference.getOrDefault(die.name(), 0))
                        : new Parameter(die.name(), die.type(), false, 0))
                .toList();
    }

    /** The type of the variable that a name means at a line, if only one can be meant. */
    public Optional<DataType> variable(String name, @Nullable SourceLocation at) {
        return cached(List.of("variable", name, Optional.ofNullable(at)), info -> {
            List<Die> locals = at == null ? List.of() : localsAt(info, name, at);
            return onlyType(locals.isEmpty() ? info.globals(name) : locals.stream());
        });
    }

    /** As {@link #variable}, for the local variables alone. */
    public Optional<DataType> local(String name, SourceLocation at) {
        return cached(List.of("local", name, at), info -> onlyType(localsAt(info, name, at).stream()));
    }

    private static Optional<DataType> onlyType(Stream<Die> variables) {
        List<DataType> found = variables.map(Die::type).toList();
        return found.stream().map(DataType::name).distinct().count() == 1
                ? Optional.of(found.getFirst())
                : Optional.empty();
    }

    /** The function is the last that begins before the line. A template has several of that kind. */
    private static List<Die> localsAt(DebugInfo info, String name, SourceLocation at) {
        if (info.isOfDevice()) {
            return List.of();
        }
        TreeMap<Integer, List<Die>> functions = info.functions()
                .filter(die -> !die.isArtificial()
                        && !die.symbol().startsWith(KernelName.LLVM_PREFIX)
                        && die.declaration().line() <= at.line()
                        && ("/" + die.declaration().file()).endsWith("/" + at.fileName()))
                .collect(Collectors.groupingBy(die -> die.declaration().line(), TreeMap::new, Collectors.toList()));
        return functions.isEmpty()
                ? List.of()
                : functions.lastEntry().getValue().stream()
                        .flatMap(Die::descendants)
                        .filter(die -> die.isVariable()
                                && die.name().equals(name)
                                && !die.isInlined()
                                && die.declaration().line() <= at.line())
                        .toList();
    }

    public Optional<DataType> type(String name) {
        return cached(List.of("type", name), info -> info.type(name));
    }

    public Optional<DataType> enumerationWith(String name) {
        return cached(List.of("enumerator", name), info -> info.enumerationWith(name));
    }

    /** The host's DWARF comes last, and is the fuller. */
    private synchronized Optional<DataType> cached(List<Object> key, Function<DebugInfo, Optional<DataType>> search) {
        List<DebugInfo> all = sources();
        return types.computeIfAbsent(
                key,
                _ -> all.reversed().stream()
                        .flatMap(info -> search.apply(info).stream())
                        .findFirst());
    }
}
