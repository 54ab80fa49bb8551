package org.offscope.virtual.inspect;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.offscope.image.dwarf.Die;
import org.offscope.image.dwarf.Dwarf;
import org.offscope.virtual.Place;
import org.offscope.virtual.exec.Accesses;
import org.offscope.virtual.exec.Code;
import org.offscope.virtual.exec.Frame;
import org.offscope.virtual.exec.Probe;
import org.offscope.virtual.exec.Wave;
import org.offscope.virtual.source.SourceLine;

/** One call on a thread's stack, which may be an inlined one. It holds for as long as the thread stands still. */
public final class StackFrame {
    private final FunctionMap function;
    private final int index;
    private final boolean hasExecuted;
    private final List<Die> scopes;
    private final Place place;
    private final boolean isFolded;
    private Wave wave;
    private Frame frame;
    private int lane;

    private StackFrame(
            FunctionMap function,
            Wave wave,
            int lane,
            Frame frame,
            int index,
            boolean hasExecuted,
            List<Die> scopes,
            Place place,
            boolean isFolded) {
        this.function = function;
        this.wave = wave;
        this.lane = lane;
        this.frame = frame;
        this.index = index;
        this.hasExecuted = hasExecuted;
        this.scopes = scopes;
        this.place = place;
        this.isFolded = isFolded;
    }

    /** A lane's calls, innermost first. It stands before the instruction at {@code index}, or with {@code hasExecuted}, just after it. */
    public static List<StackFrame> stack(
            SourceMap image, Wave wave, int lane, Frame innermost, int index, boolean hasExecuted) {
        List<StackFrame> stack = new ArrayList<>();
        boolean isWrapper = false;
        int at = index;
        for (Frame frame = innermost; frame != null; at = frame.callSite(), frame = frame.caller()) {
            FunctionMap function = image.of(frame.code);
            Place place = frame.code.placeAt(at);
            List<Die> scopes = function.scopesAt(at);
            boolean executed = hasExecuted && frame.equals(innermost);
            for (int start = scopes.size() - 1; start > 0; start--) {
                Die scope = scopes.get(start);
                if (scope.tag() == Dwarf.TAG_INLINED) {
                    Place inlined = new Place(
                            scope.symbol(), place.instruction(), place.ptxLine(), place.source(), place.exact());
                    stack.add(new StackFrame(
                            function,
                            wave,
                            lane,
                            frame,
                            at,
                            executed,
                            scopes.subList(start, scopes.size()),
                            inlined,
                            false));
                    place = new Place(
                            place.function(),
                            place.instruction(),
                            place.ptxLine(),
                            new SourceLine(
                                    scope.callSite().file(), scope.callSite().line()),
                            true);
                    scopes = scopes.subList(0, start);
                }
            }
            stack.add(new StackFrame(
                    function,
                    wave,
                    lane,
                    frame,
                    at,
                    executed,
                    scopes,
                    place,
                    (isWrapper && frame.depth() > 0) || function.isWrapper() || place.source() == null));
            isWrapper = function.isRegionBody();
        }
        return stack;
    }

    /** Makes it, and the variables that it gave, those of another lane whose innermost call is at the same instruction. */
    public void moveTo(Wave otherWave, int otherLane) {
        wave = otherWave;
        frame = otherWave.frame();
        lane = otherLane;
    }

    public Place place() {
        return place;
    }

    /** All instructions of the function that it is in. */
    public List<Place> instructions() {
        return IntStream.range(0, frame.code.length() - 1)
                .mapToObj(frame.code::placeAt)
                .toList();
    }

    /** Whether it is the runtime's, or a wrapper that the compiler made. */
    public boolean isFolded() {
        return isFolded;
    }

    /** Whether its image tells of its variables. */
    public boolean isDescribed() {
        return function.isDescribed();
    }

    public long block() {
        return wave.block.index();
    }

    public int thread() {
        return wave.thread(lane);
    }

    /** Parameters first, and then the locals from the outermost scope in. Of two with one name, the one that the code means. */
    public List<Variable> variables() {
        Map<String, Variable> byName = new LinkedHashMap<>();
        scopes.stream()
                .flatMap(scope -> scope.children().stream())
                .filter(die -> die.isVariable() && isUsers(die))
                .sorted(Comparator.comparing(die -> die.tag() != Dwarf.TAG_PARAMETER))
                .map(die -> function.variable(die, this))
                .forEach(variable -> byName.merge(
                        variable.name(),
                        variable,
                        (outer, inner) -> inner.absence().equals(Variable.NOT_YET_SET) && !isRedeclaredHere(inner)
                                ? outer
                                : inner));
        if (!scopes.isEmpty() && scopes.getFirst().tag() == Dwarf.TAG_SUBPROGRAM) {
            Set<String> locals = scopes.stream()
                    .flatMap(scope -> scope.children().stream())
                    .filter(die -> die.tag() == Dwarf.TAG_VARIABLE && !die.isArtificial())
                    .map(Die::name)
                    .collect(Collectors.toSet());
            function.undescribed(this).stream()
                    .filter(variable -> !locals.contains(variable.name()))
                    .forEach(variable -> byName.put(variable.name(), variable));
        }
        return List.copyOf(byName.values());
    }

    /** A name means the inner variable from its declaration on, also while that has no value. A private copy has no declaration. */
    private boolean isRedeclaredHere(Variable inner) {
        SourceLine line = place.source();
        return line != null
                && scopes.stream()
                        .flatMap(scope -> scope.children().stream())
                        .anyMatch(die -> die.isVariable()
                                && die.name().equals(inner.name())
                                && (die.isArtificial() || die.declaration().line() == line.line()));
    }

    /** A wrapper's parameters have the user's names, and types that are the compiler's. */
    private static boolean isUsers(Die die) {
        String name = die.name();
        return !name.isEmpty()
                && !(die.isArtificial()
                        && (name.startsWith(".")
                                || name.startsWith("__")
                                || (die.tag() == Dwarf.TAG_PARAMETER && !name.equals("this"))));
    }

    /** Loads up to 8 bytes of what its thread can reach. The bits above them are undefined, and a pointer comes as the address that it leads to. */
    public long load(long address, int size) throws IOException {
        check(address, size);
        long value = Probe.load(wave.block, address, size);
        return size == Long.BYTES ? frame.code.resolve(wave, lane, value) : value;
    }

    public void store(long address, int size, long value) throws IOException {
        check(address, size);
        Probe.store(wave.block, address, size, value);
    }

    private void check(long address, int size) throws IOException {
        if (!Probe.reaches(wave.block, address, size)) {
            throw new IOException("the device has no memory at 0x%x.".formatted(address));
        }
    }

    /** Whether an address is in a thread's local memory. */
    public static boolean isPrivate(long address) {
        return Accesses.ownerOf(address) >= 0;
    }

    /** Whether an address is in local or shared memory. */
    public static boolean isBlocks(long address) {
        return Accesses.ownerOf(address) >= -1;
    }

    /** What tells whether a write is made while this call, or another of its function in its place, is under way in this block. */
    public Predicate<StackFrame> whileCalled() {
        long block = block();
        Code code = frame.code;
        int base = frame.localBase();
        return writer -> writer.block() == block
                && Stream.iterate(writer.frame, Objects::nonNull, Frame::caller)
                        .anyMatch(each -> each.code.equals(code) && each.localBase() == base);
    }

    long localAddress() {
        return Accesses.localAddress(wave, lane) + frame.localBase();
    }

    long register(int slot) {
        return frame.code.value(wave, frame, slot, lane);
    }

    int index() {
        return index;
    }

    boolean hasExecuted() {
        return hasExecuted;
    }
}
