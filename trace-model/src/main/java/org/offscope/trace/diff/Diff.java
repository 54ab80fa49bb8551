package org.offscope.trace.diff;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.offscope.trace.Aspect;
import org.offscope.trace.InputException;
import org.offscope.trace.Lane;
import org.offscope.trace.Progress;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.Trace;
import org.offscope.trace.Units;
import org.offscope.trace.findings.Finding;
import org.offscope.trace.report.Subject;

/**
 * What differs between two builds, runs or ranks, A and B. Only what both tell is compared.
 *
 * @param newFindings B's findings that A lacks
 * @param goneFindings A's findings that B lacks
 */
public record Diff(
        List<Section> sections,
        Optional<Divergence> divergence,
        List<Finding> newFindings,
        List<Finding> goneFindings,
        List<String> notices) {
    /** What a section lists. */
    public enum Topic {
        IMAGES("images", "Images"),
        KERNELS("kernels", "Kernels"),
        TOTALS("totals", "Totals"),
        LAUNCHES("launches", "Launches"),
        VARIABLES("variables", "Copies by variable");

        private final String id;
        private final String title;

        Topic(String id, String title) {
            this.id = id;
            this.title = title;
        }

        /** The key in JSON. */
        public String id() {
            return id;
        }
    }

    /** Pairs of one topic, changed or not. {@code image} is the one that kernels are in, and otherwise empty. */
    public record Section(Topic topic, String image, List<Pair> pairs) {
        /** The name for people. */
        public String title() {
            return image.isEmpty() ? topic.title : topic.title + " of " + image;
        }
    }

    /**
     * Compares what the two have in common: runs, builds or both.
     *
     * @throws InputException if one is only a build and the other only a run
     */
    public static Diff of(Subject a, Subject b, Progress progress) throws InputException {
        boolean runs = a.hasRun() && b.hasRun();
        boolean builds = !a.files().isEmpty() && !b.files().isEmpty();
        if (!runs && !builds) {
            throw new InputException(a.name() + " and " + b.name()
                    + " have nothing to compare; name two binaries, or two logs or recordings.");
        }
        boolean byName = !runs || namesCompare(a.trace(), b.trace());
        List<Section> sections = new ArrayList<>();
        Optional<Divergence> divergence =
                runs ? compareRuns(a.trace(), b.trace(), sections, progress) : Optional.empty();
        if (builds) {
            compareBuilds(a, b, sections);
        }
        // A finding is new only if the other side could have shown it.
        List<Finding> before = a.only(runs, builds).findings(progress);
        List<Finding> after = b.only(runs, builds).findings(progress);
        IdentityHashMap<Item, Finding> findings = new IdentityHashMap<>();
        List<Pair> pairs = Matching.of(items(before, byName, findings), items(after, byName, findings));
        return new Diff(
                List.copyOf(sections),
                divergence,
                withStatus(Pair.Status.ADDED, pairs, findings),
                withStatus(Pair.Status.REMOVED, pairs, findings),
                notices(a, b, runs));
    }

    /** Whether both runs or neither tell their kernels apart. */
    static boolean kernelsCompare(Trace a, Trace b) {
        return RunItems.lacksKernels(a) == RunItems.lacksKernels(b)
                || !a.tells(Aspect.LAUNCHES)
                || !b.tells(Aspect.LAUNCHES);
    }

    private static boolean namesCompare(Trace a, Trace b) {
        return RunItems.lacksVariableNames(a) == RunItems.lacksVariableNames(b)
                || !a.tells(Aspect.COPIES)
                || !b.tells(Aspect.COPIES);
    }

    private static void compareBuilds(Subject a, Subject b, List<Section> sections) {
        Map<Item, List<Item>> inA = BuildItems.of(a.images());
        Map<Item, List<Item>> inB = BuildItems.of(b.images());
        List<Pair> images = Matching.of(List.copyOf(inA.keySet()), List.copyOf(inB.keySet()));
        sections.add(new Section(Topic.IMAGES, "", images));
        for (Pair image : images) {
            if (image.a() != null && image.b() != null) {
                List<Pair> kernels =
                        Matching.of(inA.getOrDefault(image.a(), List.of()), inB.getOrDefault(image.b(), List.of()));
                sections.add(new Section(Topic.KERNELS, image.latest().label(), kernels));
            }
        }
    }

    private static Optional<Divergence> compareRuns(Trace a, Trace b, List<Section> sections, Progress progress) {
        RunItems inA = new RunItems(a);
        RunItems inB = new RunItems(b);
        sections.add(new Section(Topic.TOTALS, "", List.of(new Pair(inA.totals(), inB.totals()))));
        Map<Integer, Integer> kernelInB = new HashMap<>();
        if (a.tells(Aspect.LAUNCHES) && b.tells(Aspect.LAUNCHES) && kernelsCompare(a, b)) {
            boolean byFile = inA.lacksKernelNames() || inB.lacksKernelNames();
            List<Pair> kernels = Matching.of(inA.kernels(byFile), inB.kernels(byFile));
            sections.add(new Section(Topic.LAUNCHES, "", kernels));
            for (Pair kernel : kernels) {
                if (kernel.a() != null && kernel.b() != null) {
                    kernelInB.put(inA.idOf(kernel.a()), inB.idOf(kernel.b()));
                }
            }
        }
        if (a.tells(Aspect.COPIES) && b.tells(Aspect.COPIES) && namesCompare(a, b)) {
            sections.add(
                    new Section(Topic.VARIABLES, "", Matching.of(inA.variables(progress), inB.variables(progress))));
        }
        return new DivergenceSearch(a, b, kernelInB).first(progress);
    }

    /** A finding is the same one if its rule, severity, variable and function are, wherever its line has gone. */
    private static List<Item> items(List<Finding> findings, boolean byName, IdentityHashMap<Item, Finding> into) {
        List<Item> items = new ArrayList<>();
        for (Finding finding : findings) {
            String variable = finding.variable() == null || !byName ? "" : RunItems.baseName(finding.variable());
            String function = finding.variable() != null || finding.kernel() == null || !byName
                    ? ""
                    : finding.kernel().replaceFirst(":\\d+( #\\d+)?$", "");
            String scope =
                    String.join("\n", finding.rule().id(), finding.severity().id(), variable, function);
            SourceLocation place = finding.location();
            Item item = new Item(
                    finding.headline(),
                    List.of(scope + (place == null ? "" : place.fileName()), scope),
                    place == null ? 0 : place.line(),
                    Map.of());
            into.put(item, finding);
            items.add(item);
        }
        return items;
    }

    private static List<Finding> withStatus(
            Pair.Status status, List<Pair> pairs, IdentityHashMap<Item, Finding> findings) {
        return pairs.stream()
                .filter(pair -> pair.status() == status)
                .map(pair -> Objects.requireNonNull(findings.get(pair.latest())))
                .toList();
    }

    private static List<String> notices(Subject a, Subject b, boolean runs) {
        Set<String> notices = new LinkedHashSet<>(a.problems());
        notices.addAll(b.problems());
        for (Aspect aspect : runs ? List.of(Aspect.LAUNCHES, Aspect.COPIES) : List.<Aspect>of()) {
            if (!a.trace().tells(aspect) || !b.trace().tells(aspect)) {
                notices.add("The " + aspect.name().toLowerCase(Locale.ROOT)
                        + " are not compared, since not both inputs show them.");
            }
        }
        if (runs && !kernelsCompare(a.trace(), b.trace())) {
            notices.add("The kernels are not compared, since only one input tells them apart; build both with -g.");
        }
        if (runs && !namesCompare(a.trace(), b.trace())) {
            notices.add("The variables are not compared, since only one input names them; build both with -g.");
        }
        if (runs && a.trace().tells(Aspect.CONTENTS) != b.trace().tells(Aspect.CONTENTS)) {
            notices.add("Only one run was recorded with --contents, so findings may differ for that reason alone.");
        }
        if (runs
                && a.trace().lanes().stream()
                                .map(Lane::thread)
                                .filter(thread -> thread != Lane.UNKNOWN)
                                .distinct()
                                .count()
                        > 1) {
            notices.add("Several threads or processes offloaded, so the order of events may differ from run to run.");
        }
        return List.copyOf(notices);
    }

    /** How many things differ by more than their lines. */
    public long count() {
        return sections.stream()
                        .flatMap(section -> section.pairs().stream())
                        .filter(Pair::differs)
                        .count()
                + newFindings.size()
                + goneFindings.size();
    }

    /** The result in a few words. */
    public String verdict() {
        if (count() > 0) {
            return Units.count(count(), "difference", "differences");
        }
        return divergence.isPresent() ? "The same totals, in another order" : "No differences";
    }
}
