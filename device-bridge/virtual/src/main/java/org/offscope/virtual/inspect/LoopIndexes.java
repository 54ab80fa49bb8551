package org.offscope.virtual.inspect;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.offscope.image.dwarf.Die;
import org.offscope.image.dwarf.Dwarf;
import org.offscope.virtual.exec.FrameUses;

/**
 * Finds where the indexes of OpenMP loops really are. To test whether a loop runs at all, clang makes a first copy of each index, and
 * describes only that one. The copies that the loop's body uses are the undescribed slots that are computed from {@code .omp.iv}, in
 * the same order.
 */
final class LoopIndexes {
    static final long NOWHERE = -1;

    static final String COUNTER = ".omp.iv";
    private static final Set<String> LOWER_BOUNDS = Set.of(".omp.lb", ".omp.comb.lb");

    private final FrameUses uses;
    private final Set<Long> described = new HashSet<>();
    private final Map<Die, Long> slots = new HashMap<>();

    private LoopIndexes(FrameUses uses) {
        this.uses = uses;
    }

    /** The true slot of each variable that is described at a stale one, or {@link #NOWHERE}. */
    static Map<Die, Long> of(Die function, FrameUses uses) {
        LoopIndexes indexes = new LoopIndexes(uses);
        List<Die> variables = function.descendants()
                .filter(die -> die.isVariable() && die.frameOffset() >= 0)
                .toList();
        variables.forEach(die -> indexes.described.add(die.frameOffset()));
        variables.stream()
                .filter(die -> die.tag() == Dwarf.TAG_VARIABLE && die.isArtificial())
                .sorted(Comparator.comparingLong(Die::frameOffset))
                .collect(Collectors.groupingBy(die -> Objects.requireNonNull(die.parent())))
                .values()
                .forEach(indexes::pair);
        return indexes.slots;
    }

    /** Takes the compiler's variables of one scope. */
    private void pair(List<Die> variables) {
        Set<Long> computed = new TreeSet<>();
        variables.stream()
                .filter(die -> die.name().equals(COUNTER))
                .forEach(die -> computed.addAll(uses.fedBy(die.frameOffset())));
        List<Die> stale = new ArrayList<>();
        boolean inTest = false;
        for (int i = 0; i < variables.size(); i++) {
            Die die = variables.get(i);
            if (die.name().startsWith(".")) {
                inTest = die.name().equals(COUNTER)
                        ? hasBounds(variables.subList(i, variables.size()))
                        : inTest && !LOWER_BOUNDS.contains(die.name());
            } else if (!die.name().startsWith("__")
                    && !computed.contains(die.frameOffset())
                    && (inTest || !uses.isRead(die.frameOffset()))) {
                stale.add(die);
            }
        }
        computed.removeAll(described);
        Iterator<Long> live = (computed.size() <= stale.size() ? computed : Set.<Long>of()).iterator();
        stale.forEach(die -> slots.put(die, live.hasNext() ? live.next() : NOWHERE));
    }

    private static boolean hasBounds(List<Die> following) {
        return following.stream().anyMatch(die -> LOWER_BOUNDS.contains(die.name()));
    }
}
