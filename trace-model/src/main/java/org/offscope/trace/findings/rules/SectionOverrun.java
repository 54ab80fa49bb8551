package org.offscope.trace.findings.rules;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.offscope.image.dwarf.DataType;
import org.offscope.trace.Column;
import org.offscope.trace.Construct;
import org.offscope.trace.Events;
import org.offscope.trace.MapType;
import org.offscope.trace.Sample;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.Units;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.findings.Severity;
import org.offscope.trace.findings.scan.Detector;
import org.offscope.trace.findings.scan.Draft;
import org.offscope.trace.findings.scan.Drafts;
import org.offscope.trace.findings.scan.MappingLifetime;
import org.offscope.trace.findings.scan.RankState;
import org.offscope.trace.findings.scan.RuleContext;
import org.offscope.trace.memory.Step;
import org.offscope.trace.source.Symbols;

/** A mapped section reaches outside the heap block or the variable that it is part of. */
public final class SectionOverrun implements Detector.OfItems {
    private static final Pattern SECTION = Pattern.compile("(\\w+)\\[.*");

    private final RuleContext context;
    private final Symbols symbols;
    private final Drafts drafts;
    private final Map<Draft, Finding.Range> blocks = new HashMap<>();
    private final Map<Draft, Integer> items = new HashMap<>();

    SectionOverrun(RuleContext context) {
        this.context = context;
        symbols = new Symbols(context.trace);
        drafts = context.drafts(Rule.SECTION_OVERRUN);
    }

    @Override
    public void requested(int item, @Nullable MappingLifetime lifetime, RankState rank) {
        if (!context.compared) {
            return;
        }
        long start = context.events.get(Column.HOST_ADDRESS, item);
        long bytes = context.events.get(Column.BYTES, item);
        context.samples.of(item, Sample.Kind.OVERRUN).stream()
                .findFirst()
                .map(sample -> new Finding.Range(
                        sample.value() == 1 ? "variable" : "heap block", sample.hostAddress(), sample.bytes()))
                .or(() -> localArray(item))
                .filter(block ->
                        bytes > 0 && (start < block.address() || start + bytes > block.address() + block.bytes()))
                .ifPresent(block -> add(item, block, start, bytes));
    }

    /** The agent cannot know the bounds of what lies on a stack, but the program's DWARF does. */
    private Optional<Finding.Range> localArray(int item) {
        Matcher name = SECTION.matcher(Objects.toString(context.trace.nameOf(item), ""));
        SourceLocation place = Step.placeOf(context.trace, item);
        long offset = context.events.get(Column.BASE_OFFSET, item);
        if (!name.matches() || place == null || context.typeOf(item).has(MapType.NOT_MAPPED)) {
            return Optional.empty();
        }
        return symbols.local(name.group(1), place)
                .filter(type -> type instanceof DataType.Array && type.bytes() > 0 && !holdsPointers(type))
                .map(type -> new Finding.Range(
                        "variable",
                        context.events.get(Column.HOST_ADDRESS, item) - (offset == Events.ABSENT ? 0 : offset),
                        type.bytes()));
    }

    /** A section that begins with its name may then lie anywhere. */
    private static boolean holdsPointers(DataType type) {
        return type instanceof DataType.Array array
                ? holdsPointers(array.element())
                : type instanceof DataType.Struct struct
                        ? struct.members().get().stream().anyMatch(member -> holdsPointers(member.type()))
                        : type instanceof DataType.Pointer;
    }

    private void add(int item, Finding.Range block, long start, long bytes) {
        // The end of a data region names the same section again.
        Draft draft = context.isIn(Construct.DATA_END, item)
                ? blocks.keySet().stream()
                        .filter(known -> block.equals(blocks.get(known)))
                        .findFirst()
                        .orElse(null)
                : null;
        draft = draft != null
                ? draft
                : drafts.of(context.trace.nameOf(item), bytes, item).repeat(bytes);
        draft.cite("The section", item);
        if (blocks.putIfAbsent(draft, block) == null) {
            draft.draw("the host's " + block.label(), block.address(), block.bytes())
                    .draw("the section", start, bytes);
        }
        items.merge(
                draft,
                item,
                (first, next) -> context.typeOf(next).has(MapType.FROM)
                                || !context.typeOf(first).has(MapType.TO | MapType.FROM)
                        ? next
                        : first);
    }

    @Override
    public Stream<Finding> findings() {
        return drafts.stream().map(this::finding);
    }

    private Finding finding(Draft draft) {
        Finding.Range block = Objects.requireNonNull(blocks.get(draft));
        int item = Objects.requireNonNull(items.get(draft));
        MapType type = context.typeOf(item);
        long before = block.address() - context.events.get(Column.HOST_ADDRESS, item);
        long past = context.events.get(Column.BYTES, item) - before - block.bytes();
        boolean copies = type.has(MapType.TO | MapType.FROM);
        return draft.finish(
                copies ? Severity.ERROR : Severity.WARNING,
                Draft.provenIf(copies),
                "The section " + draft.name()
                        + (before > 0
                                ? " begins " + Units.count(before, "byte", "bytes") + " before"
                                : " ends " + Units.count(past, "byte", "bytes") + " past")
                        + " its " + block.label() + " on the host, which has "
                        + Units.count(block.bytes(), "byte", "bytes") + "."
                        + (type.has(MapType.FROM)
                                ? " Copying it back overwrites whatever lies there."
                                : copies ? " Sending it reads whatever lies there." : " Nothing is copied here."),
                "Make the section fit the allocation. It is written [first:length], with the length in elements: not in bytes, and not the last index.");
    }
}
