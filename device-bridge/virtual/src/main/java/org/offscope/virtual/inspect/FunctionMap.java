package org.offscope.virtual.inspect;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.image.dwarf.Captures;
import org.offscope.image.dwarf.DataType;
import org.offscope.image.dwarf.Die;
import org.offscope.image.dwarf.Dwarf;
import org.offscope.image.dwarf.DwarfExpression;
import org.offscope.virtual.exec.Code;
import org.offscope.virtual.exec.FrameUses;
import org.offscope.virtual.source.SourceLine;

/** One function's scopes and variables by instruction. */
public final class FunctionMap {

    private final SourceMap image;
    private final Code code;
    private final @Nullable Die function;

    private final FrameUses uses;
    private final Map<Die, Long> loopIndexes;

    /** The parameters that are described as pointers, and that the source has as the variables that they point to. */
    private final Map<String, Integer> captured = new HashMap<>();

    private final List<Globalised.Moved> globalised;
    private final boolean isOptimised;
    private final int entry;
    private volatile @Nullable NavigableMap<Long, Variable> byOffset;

    FunctionMap(SourceMap image, Code code, @Nullable Die function) {
        this.image = image;
        this.code = code;
        this.function = function;

        uses = function == null ? new FrameUses() : code.frameUses();
        List<Die> parameters = function == null
                ? List.of()
                : function.children().stream()
                        .filter(die -> die.tag() == Dwarf.TAG_PARAMETER)
                        .toList();
        isOptimised = function == null
                || (!function.isFortran()
                        && !parameters.isEmpty()
                        && parameters.stream().allMatch(die -> die.frameOffset() < 0));
        loopIndexes = function == null || function.isFortran() ? Map.of() : LoopIndexes.of(function, uses);
        entry = endOfPrologue(parameters);
        globalised =
                function == null || isOptimised ? List.of() : Globalised.of(function, uses.allocations(), image.info());
        if (isRegionBody()) {
            image.callersOf(code).forEach(wrapper -> captured.putAll(Captures.byReference(wrapper)));
        }
    }

    private int endOfPrologue(List<Die> parameters) {
        int straight = 0;
        while (Arrays.equals(code.successors(straight), new int[] {straight + 1})) {
            straight++;
        }
        int limit = straight;
        return parameters.stream()
                .filter(die -> die.frameOffset() >= 0)
                .flatMap(die -> uses.firstUses(die.frameOffset(), die.type().bytes()).stream())
                .filter(index -> index < limit)
                .mapToInt(index -> index + 1)
                .max()
                .orElse(0);
    }

    /** Whether its image tells of its variables. */
    public boolean isDescribed() {
        return !isOptimised;
    }

    /** Clang puts the code of a region in such a function, which a wrapper calls. */
    boolean isRegionBody() {
        return code.symbol().matches(".*" + Captures.BODY + "([_.]?\\$?_?\\d+)?");
    }

    /** Whether it is the function through which the runtime calls a parallel region. */
    boolean isWrapper() {
        return code.symbol().endsWith("_wrapper") && code.symbol().contains("omp_outlined");
    }

    /** The first instruction at which the parameters are in their places. */
    public int entry() {
        return entry;
    }

    /** The function, and the blocks and inlined functions around an instruction, outermost first. */
    List<Die> scopesAt(int index) {
        OptionalLong address = function == null ? OptionalLong.empty() : image.linked.addressOf(code, index);
        return function == null
                ? List.of()
                : address.isEmpty() ? List.of(function) : function.scopesAt(address.getAsLong());
    }

    /** How many inlined calls an instruction is in. */
    public int inlinedDepth(int index) {
        return (int) scopesAt(index).stream()
                .filter(scope -> scope.tag() == Dwarf.TAG_INLINED)
                .count();
    }

    Variable variable(Die die, StackFrame at) {
        DwarfExpression location = die.expression(Dwarf.LOCATION);
        DataType type = typeOf(die, at);
        long slot = loopIndexes.getOrDefault(die, die.frameOffset());
        Optional<Globalised.Moved> moved =
                globalised.stream().filter(each -> each.die().equals(die)).findFirst();
        if (moved.isPresent()) {
            return variable(moved.get(), at);
        }
        if (location != null && location.isStatic() && die.tag() == Dwarf.TAG_VARIABLE) {
            return image.ofStatic(die);
        } else if (location == null || isOptimised) {
            return Variable.absent(die.name(), type, isOptimised ? Variable.OPTIMISED_OUT : "optimised out");
        } else if (loopIndexes.containsKey(die) && slot == LoopIndexes.NOWHERE) {
            return Variable.absent(die.name(), type, "the compiler keeps no value for it here");
        } else if (slot < 0) {
            return computed(die.name(), type, location, at);
        } else if (!isSet(die, slot, at)) {
            return Variable.absent(die.name(), type, Variable.NOT_YET_SET);
        }
        long offset = code.depotOffset() + slot;
        return Variable.at(die.name(), type, () -> at.localAddress() + offset);
    }

    /** The variables that were moved out of the frame, and that the function does not describe. */
    List<Variable> undescribed(StackFrame at) {
        return globalised.stream()
                .filter(each -> each.die().tag() == Dwarf.TAG_PARAMETER
                        && at.index() >= each.index()
                        && lineOf(at.index()) >= each.die().declaration().line())
                .map(each -> variable(each, at))
                .toList();
    }

    private Variable variable(Globalised.Moved moved, StackFrame at) {
        return at.index() < moved.index()
                        || lineOf(at.index()) <= moved.die().declaration().line()
                ? Variable.absent(moved.die().name(), moved.type(), Variable.NOT_YET_SET)
                : Variable.at(moved.die().name(), moved.type(), () -> at.register(moved.slot()));
    }

    /** The user's variable that has a byte of a call's local memory, with where it starts there. */
    public Optional<Map.Entry<Long, Variable>> variableAt(long offset) {
        if (byOffset == null) {
            NavigableMap<Long, Variable> found = new TreeMap<>();
            (function == null || isOptimised ? Stream.<Die>empty() : function.descendants())
                    .filter(die -> die.isVariable()
                            && die.frameOffset() >= 0
                            && !die.name().startsWith("."))
                    .forEach(die -> found.put(
                            code.depotOffset() + die.frameOffset(), Variable.absent(die.name(), die.type(), "")));
            byOffset = found;
        }
        return Optional.ofNullable(byOffset.floorEntry(offset))
                .filter(each -> offset < each.getKey() + each.getValue().type().bytes());
    }

    /** Whether the compiler made it for a region. */
    boolean isOutlined() {
        return function != null && function.isArtificial();
    }

    /** By line, the instruction that completes a turn's indexes of an OpenMP loop. */
    Map<SourceLine, Integer> indexStores() {
        Map<SourceLine, Integer> stores = new HashMap<>();
        List<Die> own = function == null
                ? List.of()
                : function.descendants()
                        .filter(die -> die.isVariable() && die.name().startsWith("."))
                        .toList();
        own.stream()
                .filter(die -> die.name().equals(LoopIndexes.COUNTER))
                .flatMap(die -> uses.fedBy(die.frameOffset()).stream())
                .filter(slot -> own.stream().noneMatch(die -> die.frameOffset() == slot))
                .flatMap(slot -> uses.firstUses(slot, 1).stream())
                .forEach(index -> Optional.ofNullable(code.placeAt(index).source())
                        .ifPresent(line -> stores.merge(line, index, Math::max)));
        return stores;
    }

    boolean isOnLastLine(int index) {
        return IntStream.range(0, code.length())
                .noneMatch(other -> lineOf(other) > lineOf(index) && inlinedDepth(other) == 0);
    }

    /** Whether the code from here to the next branch or line has to do with the user's variables, memory or functions. */
    boolean isUsersCode(int index) {

        Set<Long> users = (function == null ? Stream.<Die>empty() : function.descendants())
                .filter(die -> die.isVariable() && !die.name().startsWith("."))
                .map(die -> loopIndexes.getOrDefault(die, die.frameOffset()))
                .collect(Collectors.toSet());
        for (int at = index; at < code.length() - 1 && lineOf(at) == lineOf(index); at++) {
            if (uses.hasEffect(at) || !Collections.disjoint(uses.usedBy(at), users)) {
                return true;
            }
            if (!Arrays.equals(code.successors(at), new int[] {at + 1})) {
                break;
            }
        }
        return false;
    }

    private DataType typeOf(Die die, StackFrame at) {
        int position = function == null ? -1 : function.parameters().indexOf(die);
        if (function == null
                || position < 0
                || !captured.containsKey(die.name())
                || !(die.type() instanceof DataType.Pointer pointer)) {
            return die.type();
        }
        long[] lengths = new long[Math.min(position, captured.getOrDefault(die.name(), 0))];
        try {
            for (int i = 0; i < lengths.length; i++) {
                lengths[i] = at.load(
                        at.localAddress()
                                + code.depotOffset()
                                + function.parameters()
                                        .get(position - lengths.length + i)
                                        .frameOffset(),
                        Long.BYTES);
            }
        } catch (IOException _) {
            return die.type();
        }
        return new DataType.Pointer(() -> Captures.arrayOf(pointer.target().get(), lengths), true);
    }

    /** Until its declaration has run, a slot holds what an earlier call or turn of a loop left there. */
    private boolean isSet(Die die, long slot, StackFrame at) {
        int first = uses.firstUses(slot, die.type().bytes()).stream()
                .min(Integer::compare)
                .orElse(Integer.MAX_VALUE);
        int declared = die.declaration().line();
        if (at.index() > first || (at.index() == first && at.hasExecuted())) {
            return true;
        }
        return die.tag() == Dwarf.TAG_VARIABLE
                && declared > 0
                && lineOf(at.index()) > declared
                && (first == Integer.MAX_VALUE || lineOf(first) > declared);
    }

    private int lineOf(int index) {
        SourceLine line = code.placeAt(index).source();
        return line == null ? 0 : line.line();
    }

    private Variable computed(String name, DataType type, DwarfExpression location, StackFrame at) {
        DwarfExpression.Machine machine = new DwarfExpression.Machine() {
            @Override
            public long load(long address) throws IOException {
                return at.load(address, Long.BYTES);
            }

            @Override
            public long frame() {
                return at.localAddress() + code.depotOffset();
            }

            @Override
            public long register(String register) throws IOException {
                return register.equals("%SP")
                        ? frame()
                        : at.register(code.register(register, at.index())
                                .orElseThrow(() -> new IOException(Variable.NOT_YET_SET)));
            }
        };
        try {
            Variable.Computed number = () -> location.evaluate(machine, 0).number();
            return new Variable(
                    name,
                    type,
                    location.evaluate(machine, 0).isValue()
                            ? new Variable.InRegister(number)
                            : new Variable.InMemory(number),
                    "");
        } catch (IOException unknown) {
            return Variable.absent(name, type, String.valueOf(unknown.getMessage()));
        }
    }
}
