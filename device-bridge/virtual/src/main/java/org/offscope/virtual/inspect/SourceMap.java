package org.offscope.virtual.inspect;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.offscope.image.dwarf.DebugInfo;
import org.offscope.image.dwarf.Die;
import org.offscope.image.dwarf.Dwarf;
import org.offscope.virtual.exec.Code;
import org.offscope.virtual.exec.LoadedImage;
import org.offscope.virtual.source.SourceLine;

/** The DWARF of a loaded image, joined to its code. It is read when it is first needed. Any thread may use it. */
public final class SourceMap {

    final LoadedImage linked;
    private final Map<Code, FunctionMap> functions = new HashMap<>();
    private final Map<SourceLine, Boolean> loopLines = new HashMap<>();

    public SourceMap(LoadedImage linked) {
        this.linked = linked;
    }

    public DebugInfo info() {
        return linked.debugInfo();
    }

    public synchronized FunctionMap of(Code code) {
        return functions.computeIfAbsent(code, _ -> new FunctionMap(this, code, describing(code)));
    }

    /** Static functions of several files can share a symbol. */
    private @Nullable Die describing(Code code) {
        List<Die> candidates = linked.entriesOf(code.symbol());
        SourceLine first = code.placeAt(0).source();
        return candidates.stream()
                .filter(die -> candidates.size() == 1
                        || (first != null && die.declaration().file().equals(first.file())))
                .findFirst()
                .orElse(null);
    }

    /** Whether an OpenMP loop of any function sets its index on a line. */
    synchronized boolean startsLoop(SourceLine line) {
        return loopLines.computeIfAbsent(
                line,
                _ -> linked.codeOn(line).anyMatch(code -> of(code).indexStores().containsKey(line)));
    }

    /** The described functions that call one. */
    List<Die> callersOf(Code code) {
        return linked.callersOf(code.symbol()).stream()
                .flatMap(symbol -> linked.entriesOf(symbol).stream())
                .toList();
    }

    /** The one variable outside functions that has this name, with or without its namespaces. */
    public Optional<Variable> global(String name) {
        List<Variable> found = info().globals(name)
                .map(this::ofStatic)
                .filter(variable -> variable.location() != null)
                .toList();
        return found.size() == 1 ? Optional.of(found.getFirst()) : Optional.empty();
    }

    /** The symbol of one that is static in its file may go on with a number for that file. */
    Variable ofStatic(Die die) {
        Pattern symbol = Pattern.compile(Pattern.quote(die.symbol()) + "((_\\$?_static_|\\.static\\.).*)?");
        List<Long> found = linked.variablesNamed(symbol.asMatchPredicate());
        // Of an inline variable's copies, the linker has chosen one.
        Long address = found.size() == 1
                ? found.getFirst()
                : die.number(Dwarf.EXTERNAL, 0) != 0 ? linked.symbols().get(die.symbol()) : null;
        return address == null
                ? Variable.absent(die.name(), die.type(), "its place is not known")
                : Variable.at(die.name(), die.type(), () -> address);
    }
}
