package org.offscope.virtual.inspect;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.offscope.image.dwarf.DataType;
import org.offscope.image.dwarf.DebugInfo;
import org.offscope.image.dwarf.Die;
import org.offscope.image.dwarf.Dwarf;
import org.offscope.image.dwarf.FileLine;
import org.offscope.virtual.exec.FrameUses.Allocation;

/**
 * The variables that clang moves out of a function's frame, so that other threads can reach them. It describes no place for them, but
 * the call that allocates each has the position of its declaration. Its name and type are those of the variable declared there, or of the
 * parameter through which a parallel region gets it.
 */
final class Globalised {
    /** From instruction {@code index} on, a register holds its address. */
    record Moved(Die die, DataType type, int index, int slot) {}

    private Globalised() {}

    static List<Moved> of(Die function, List<Allocation> all, DebugInfo image) {
        List<Moved> moved = new ArrayList<>();
        all.stream()
                .collect(Collectors.groupingBy(each -> lineOf(each.declared())))
                .forEach((line, allocations) -> pair(function, line, allocations, image, moved));
        return moved;
    }

    private static FileLine lineOf(FileLine place) {
        return new FileLine(place.file(), place.line(), 0);
    }

    /** Of several on a line, those of one size are told apart only if the function has their entries, which come in their order. */
    private static void pair(
            Die function, FileLine line, List<Allocation> allocations, DebugInfo image, List<Moved> into) {
        List<Die> own = function.descendants()
                .filter(die -> die.isVariable() && die.declaration().equals(line))
                .toList();
        List<Moved> candidates = new ArrayList<>(own.stream()
                .filter(die -> !die.has(Dwarf.LOCATION))
                .map(die -> new Moved(die, die.type(), 0, 0))
                .toList());
        int ordered = candidates.size();
        image.functions()
                .filter(Die::isArtificial)
                .flatMap(region -> region.parameters().stream())
                .filter(die -> die.declaration().equals(line))
                .forEach(die -> {
                    if (die.type() instanceof DataType.Pointer pointer
                            && candidates.stream()
                                    .noneMatch(each -> each.die.name().equals(die.name()))
                            && own.stream()
                                    .noneMatch(each -> each.name().equals(die.name())
                                            && !each.type()
                                                    .name()
                                                    .equals(pointer.target()
                                                            .get()
                                                            .name()))) {
                        candidates.add(new Moved(die, pointer.target().get(), 0, 0));
                    }
                });
        allocations.stream()
                .sorted(Comparator.comparingInt(each -> each.declared().column()))
                .collect(Collectors.groupingBy(Allocation::bytes))
                .forEach((bytes, made) -> {
                    List<Moved> fitting = candidates.stream()
                            .filter(each -> each.type.bytes() == bytes)
                            .toList();
                    for (int i = 0;
                            fitting.size() == made.size()
                                    && (made.size() == 1 || candidates.indexOf(fitting.getLast()) < ordered)
                                    && i < made.size();
                            i++) {
                        into.add(new Moved(
                                fitting.get(i).die,
                                fitting.get(i).type,
                                made.get(i).index(),
                                made.get(i).slot()));
                    }
                });
    }
}
