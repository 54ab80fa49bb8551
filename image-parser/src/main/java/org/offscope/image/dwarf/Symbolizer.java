package org.offscope.image.dwarf;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.offscope.image.MalformedImageException;
import org.offscope.image.elf.ElfFile;
import org.offscope.image.elf.Symbol;
import org.offscope.image.io.Bytes;

/** Tells the function and line of a place in a host program or library. */
public final class Symbolizer {
    /** {@code function} is a symbol, or empty. {@code line} is null without debugging information. */
    public record Call(String function, @Nullable FileLine line) {}

    private final ElfFile elf;
    private final List<Symbol> symbols;
    private final DebugInfo info;
    private final List<LineTable.Row> rows;

    public Symbolizer(MemorySegment file) throws MalformedImageException {
        elf = ElfFile.parse(new Bytes(file, "the program"));
        symbols = elf.symbols(elf.symbolTable());
        info = DebugInfo.of(file);
        rows = info.lines();
    }

    /** The calls at an offset in the file, with the innermost of the inlined ones first. */
    public List<Call> at(long offset) {
        long address = elf.sections().stream()
                .filter(section -> section.address() != 0
                        && section.hasBytes()
                        && offset >= section.offset()
                        && offset < section.offset() + section.size())
                .mapToLong(section -> section.address() + offset - section.offset())
                .findFirst()
                .orElse(0);
        List<Call> calls = new ArrayList<>();
        FileLine line = LineTable.lineAt(rows, address, false);
        List<Die> scopes = info.functionAt(address)
                .map(function -> function.scopesAt(address))
                .orElse(List.of());
        for (Die scope : scopes.reversed()) {
            if (scope.tag() == Dwarf.TAG_INLINED) {
                calls.add(new Call(scope.symbol(), line));
                line = scope.callSite();
            }
        }
        calls.add(new Call(
                symbols.stream()
                        .filter(each ->
                                each.isFunction() && address >= each.value() && address < each.value() + each.size())
                        .map(Symbol::name)
                        .findFirst()
                        .orElse(""),
                line));
        return calls;
    }
}
