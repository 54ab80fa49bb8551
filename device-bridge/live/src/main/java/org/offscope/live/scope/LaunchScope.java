package org.offscope.live.scope;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.image.KernelName;
import org.offscope.image.dwarf.Captures;
import org.offscope.image.dwarf.DataType;
import org.offscope.live.DebuggerException;
import org.offscope.live.HeldLaunch;
import org.offscope.live.LaunchArguments.Argument;
import org.offscope.live.Mapping;
import org.offscope.live.expression.Expression;
import org.offscope.live.expression.Scope;
import org.offscope.live.expression.Term;
import org.offscope.trace.Column;
import org.offscope.trace.EventKind;
import org.offscope.trace.Events;
import org.offscope.trace.MapType;
import org.offscope.trace.Trace;
import org.offscope.trace.memory.Step;
import org.offscope.trace.source.Symbols;

/** The variables of a launch: what the kernel receives, what is mapped, and the device's globals. Their addresses are the device's. It is for one command. */
public final class LaunchScope implements Scope {
    private static final int PAGE_BYTES = 4096;
    private static final String DESCRIPTOR = "descriptor of ";

    private static final Pattern FROM_THE_START = Pattern.compile("[\\w:]+(\\[(0|0?:[^\\]]*)])+");

    private final HeldLaunch launch;
    private final Symbols symbols;
    private final LongSupplier number;
    private @Nullable List<Mapping> mappings;
    private long pageStart;
    private byte[] page = {};

    /** {@code number} gives which launch of its kernel this is. */
    public LaunchScope(HeldLaunch launch, Symbols symbols, LongSupplier number) {
        this.launch = launch;
        this.symbols = symbols;
        this.number = number;
    }

    /** The kernel's named parameters, in their order. Where the optimiser has left nothing of the region's function, its clauses name them. */
    public SequencedMap<String, Term> parameters() throws DebuggerException {
        KernelName kernel = launch.kernel().name();
        List<Symbols.Parameter> described = kernel == null ? List.of() : symbols.parametersOf(kernel.symbol());
        List<Argument> arguments = launch.arguments().arguments();
        SequencedMap<String, Term> terms = new LinkedHashMap<>();
        for (int i = 0; described.size() == arguments.size() && i < described.size(); i++) {
            Symbols.Parameter parameter = described.get(i);
            long[] lengths = arguments.subList(i - parameter.lengths(), i).stream()
                    .mapToLong(Argument::hostValue)
                    .toArray();
            terms.put(
                    parameter.name(), termOf(parameter, Captures.arrayOf(parameter.type(), lengths), arguments.get(i)));
        }
        for (Argument each : described.size() == arguments.size() ? List.<Argument>of() : arguments) {
            String name = Mapping.baseName(Objects.toString(each.name(), ""));
            symbols.variable(name, launch.kernel().location())
                    .map(LaunchScope::referred)
                    .filter(type -> type.bytes() > 0)
                    .ifPresent(type -> terms.put(
                            name,
                            termOf(
                                    new Symbols.Parameter(
                                            name,
                                            type,
                                            !each.type().has(MapType.LITERAL)
                                                    && !standsForTarget(
                                                            type, String.valueOf(each.name()), each.bytes()),
                                            0),
                                    type,
                                    each)));
        }
        terms.keySet().removeAll(Set.of("", Captures.LENGTH));
        return terms;
    }

    /** By name, the values of those that are passed themselves and are no pointers. */
    public Map<String, String> scalarParameters() throws DebuggerException {
        Map<String, String> values = new HashMap<>();
        parameters().forEach((name, term) -> {
            if (!term.isPlace() && !(term.type() instanceof DataType.Pointer)) {
                values.put(name, Expression.print(term, this));
            }
        });
        return values;
    }

    private static Term termOf(Symbols.Parameter parameter, DataType type, Argument argument) {
        if (argument.value().isEmpty()) {
            return Term.absent(
                    parameter.name(),
                    type,
                    argument.type().has(MapType.PRIVATE)
                            ? "the runtime makes its private copy for the kernel"
                            : "not mapped");
        }
        long bits = argument.value().getAsLong();
        return parameter.isPlace() ? Term.place(type, () -> bits) : Term.ofBits(type, () -> bits);
    }

    /** The names that {@link #find} is likely to know. */
    public List<String> names() throws DebuggerException {
        return Stream.concat(
                        parameters().keySet().stream(),
                        mappings().stream()
                                .map(mapping ->
                                        Mapping.baseName(mapping.label()).replace(DESCRIPTOR, "")))
                .distinct()
                .toList();
    }

    @Override
    public synchronized Optional<Term> find(String name) throws IOException {
        Map<String, Term> parameters = parameters();
        Optional<Term> found = Optional.ofNullable(parameters.get(name));
        Term object = parameters.get("this");
        found = found.isPresent() || object == null ? found : Expression.memberOf(object, name, this);
        found = found.isPresent() ? found : mappedByClause(name);
        found = found.isPresent() ? found : mappedWhole(name);
        found = found.isPresent() ? found : throughParameter(name, parameters);
        return found.isPresent() ? found : constant(name);
    }

    Optional<Term> constant(String name) {
        if (name.equals("launch") || name.equals("$launch")) {
            return Optional.of(Term.value(DataType.LONG, number::getAsLong));
        }
        String last = name.substring(name.lastIndexOf(':') + 1);
        return symbols.enumerationWith(last)
                .flatMap(type -> ((DataType.Enumeration) type)
                        .names().entrySet().stream()
                                .filter(each -> each.getValue().equals(last))
                                .findFirst()
                                .map(each -> Term.value(type, each::getKey)));
    }

    /** By the latest clause that names it, and whose memory is still mapped. */
    private Optional<Term> mappedByClause(String name) throws DebuggerException {
        Trace trace = symbols.trace();
        Events events = trace.events();
        int from = launch.event();
        if (mappings().stream().noneMatch(mapping -> mapping.label().contains(name))) {
            return Optional.empty();
        }
        for (int item = from; item >= 0; item--) {
            String text = events.kind(item) == EventKind.MAP_ITEM && events.get(Column.BYTES, item) > 0
                    ? trace.nameOf(item)
                    : null;
            if (text != null
                    && text.contains(name)
                    && Mapping.baseName(text).replace(DESCRIPTOR, "").equals(name)
                    && trace.addressSpaceOf(item) == trace.addressSpaceOf(from)) {
                OptionalLong address = Mapping.onDevice(mappings(), events.get(Column.HOST_ADDRESS, item));
                Optional<DataType> type =
                        address.isEmpty() ? Optional.empty() : symbols.variable(name, Step.placeOf(trace, item));
                Term term = type.isEmpty() ? null : termOf(trace, item, type.get(), address.getAsLong());
                if (term != null) {
                    return Optional.of(term);
                }
            }
        }
        return Optional.empty();
    }

    /** Null if the item does not tell where the variable begins. */
    private static @Nullable Term termOf(Trace trace, int item, DataType declared, long section) {
        String text = String.valueOf(trace.nameOf(item));
        MapType map = new MapType(trace.events().get(Column.DETAIL, item));
        DataType type = referred(declared);
        boolean isWhole = Mapping.baseName(text).equals(text);
        long offset = trace.events().get(Column.BASE_OFFSET, item);
        boolean isPlaced = offset != Events.ABSENT
                || map.has(MapType.KERNEL_PARAMETER)
                || isWhole
                || FROM_THE_START.matcher(text).matches();
        if (map.has(MapType.NOT_MAPPED)
                || text.startsWith(DESCRIPTOR) != (type instanceof DataType.Described)
                || !isPlaced) {
            return null;
        }
        long base = offset == Events.ABSENT ? section : section - offset;
        return standsForTarget(type, text, trace.events().get(Column.BYTES, item))
                ? Term.value(type, () -> base)
                : Term.place(type, () -> base);
    }

    private static DataType referred(DataType type) {
        return type instanceof DataType.Pointer pointer && pointer.isReference()
                ? pointer.target().get()
                : type;
    }

    /** Whether an item that names a pointer maps what it points to. That for a struct's members has the bare name too. */
    private static boolean standsForTarget(DataType type, String item, long bytes) {
        return type instanceof DataType.Pointer pointer
                && (bytes == 0
                        || !Mapping.baseName(item).equals(item)
                        || pointer.target().get() instanceof DataType.Struct);
    }

    /** A global, or with GCC, a static variable that the agent has named by its symbol. */
    private Optional<Term> mappedWhole(String name) throws DebuggerException {
        List<Mapping> named = mappings().stream()
                .filter(mapping ->
                        mapping.label().equals(name) || mapping.label().endsWith("::" + name))
                .toList();
        named = named.isEmpty() ? launch.deviceVariable(name).stream().toList() : named;
        Mapping only = named.size() == 1 ? named.getFirst() : null;
        return only == null
                ? Optional.empty()
                : symbols.variable(name, only.global() ? null : launch.kernel().location())
                        .filter(type -> type.bytes() == only.bytes())
                        .map(type -> Term.place(type, only::deviceAddress));
    }

    /** Without the host's DWARF, a whole array has the elements of a parameter that points to its start. */
    private Optional<Term> throughParameter(String name, Map<String, Term> parameters) throws IOException {
        List<Mapping> named = mappings().stream()
                .filter(mapping -> mapping.label().equals(name))
                .toList();
        for (Term parameter : named.size() == 1 ? parameters.values() : List.<Term>of()) {
            Mapping whole = named.getFirst();
            DataType element = parameter.type() instanceof DataType.Pointer pointer
                    ? pointer.target().get()
                    : null;
            if (element != null
                    && element.bytes() > 0
                    && whole.bytes() > element.bytes()
                    && whole.bytes() % element.bytes() == 0
                    && pointsTo(parameter, whole)) {
                return Optional.of(Term.place(
                        new DataType.Array(element, 0, whole.bytes() / element.bytes(), element.bytes()),
                        whole::deviceAddress));
            }
        }
        return Optional.empty();
    }

    private boolean pointsTo(Term pointer, Mapping mapping) {
        try {
            return pointer.read(this).get() == mapping.deviceAddress();
        } catch (IOException _) {
            return false;
        }
    }

    public synchronized List<Mapping> mappings() throws DebuggerException {
        mappings = mappings != null
                ? mappings
                : launch.mappings().stream()
                        .filter(mapping -> mapping.device() == launch.device())
                        .toList();
        return mappings;
    }

    @Override
    public Optional<DataType> type(String name) {
        return symbols.type(name);
    }

    @Override
    public String unknown(String name) {
        boolean isMapped = mappings != null
                && mappings.stream()
                        .anyMatch(mapping -> Mapping.baseName(mapping.label()).equals(name));
        return isMapped
                ? "the type of '%s' is not known without the program's own file, built with -g; give one, as in 'print %s f32[8]'."
                        .formatted(name, name)
                : "this launch has no variable '" + name
                        + "'; 'locals' and 'maps' list those that it has, and names need -g.";
    }

    private Mapping mappingAt(long address) throws DebuggerException {
        for (Mapping mapping : mappings()) {
            if (address >= mapping.deviceAddress() && address - mapping.deviceAddress() < mapping.bytes()) {
                return mapping;
            }
        }
        return launch.unmappedAt(address);
    }

    @Override
    public synchronized long load(long address, int bytes) throws DebuggerException {
        if (address < pageStart || address - pageStart > page.length - bytes) {
            Mapping mapping = mappingAt(address);
            long offset = address - mapping.deviceAddress();
            page = launch.read(
                    mapping, Mapping.Side.DEVICE, offset, Math.clamp(mapping.bytes() - offset, bytes, PAGE_BYTES));
            pageStart = address;
        }
        long[] word = new long[1];
        MemorySegment.copy(MemorySegment.ofArray(page), address - pageStart, MemorySegment.ofArray(word), 0, bytes);
        return word[0];
    }

    @Override
    public synchronized void store(long address, int bytes, long value) throws DebuggerException {
        Mapping mapping = mappingAt(address);
        page = new byte[0];
        launch.write(
                mapping,
                Mapping.Side.DEVICE,
                address - mapping.deviceAddress(),
                MemorySegment.ofArray(new long[] {value}).asSlice(0, bytes).toArray(ValueLayout.JAVA_BYTE));
    }
}
