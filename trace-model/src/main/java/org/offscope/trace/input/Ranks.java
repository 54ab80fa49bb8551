package org.offscope.trace.input;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.offscope.trace.Lane;

/** Gives each of several files a rank: the number that tells their names apart, or else its place in the list. */
final class Ranks {
    private static final Pattern NUMBER = Pattern.compile("\\d+");
    private static final Pattern STREAM = Pattern.compile(
            "(?<![a-z])(std)?(out|err)(?![a-z])"
                    + "|(kernel|memory_[a-z]+|[a-z]+_api|agent|domain|cuda_[a-z_]+)_(trace|stats|info|sum)(?=\\.csv)|\\.([a-z]+_)?stats(?=\\.csv)");
    /** What a shell makes of {@code <(command)}. */
    private static final Pattern PIPE = Pattern.compile("/(dev|proc/self)/fd/\\d+");

    private static final int MAX_DIGITS = 6;

    private Ranks() {}

    /** Files such as {@code job.out} and {@code job.err} are two streams of one process, and share a rank. So do a profiler's tables. */
    static List<Integer> of(List<String> names) {
        List<String> processes = new ArrayList<>();
        List<Integer> processOfFile = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            String process = STREAM.matcher(names.get(i)).replaceAll("");
            if (!processes.contains(process) || names.indexOf(names.get(i)) < i) {
                processes.add(process);
            }
            processOfFile.add(processes.lastIndexOf(process));
        }
        List<Integer> ranks = processes.size() == 1 ? List.of(Lane.UNKNOWN) : ranks(processes);
        return processOfFile.stream().map(ranks::get).toList();
    }

    private static List<Integer> ranks(List<String> names) {
        List<Integer> inOrder = IntStream.range(0, names.size()).boxed().toList();
        if (names.stream().allMatch(PIPE.asMatchPredicate())
                || names.stream()
                                .map(name -> NUMBER.matcher(name).replaceAll("0"))
                                .distinct()
                                .count()
                        != 1) {
            return inOrder;
        }
        List<List<String>> numbers = names.stream()
                .map(name ->
                        NUMBER.matcher(name).results().map(MatchResult::group).toList())
                .toList();
        // Of several numbers that would do, such as a rank and a process id, the rank is the smaller.
        List<Integer> best = inOrder;
        long smallestSum = Long.MAX_VALUE;
        for (int field = 0; field < numbers.getFirst().size(); field++) {
            List<Integer> values = column(numbers, field);
            long sum = values.stream().mapToLong(Integer::longValue).sum();
            if (new HashSet<>(values).size() == names.size() && sum < smallestSum) {
                best = values;
                smallestSum = sum;
            }
        }
        return best;
    }

    private static List<Integer> column(List<List<String>> numbers, int field) {
        return numbers.stream()
                .map(row -> row.get(field))
                .filter(digits -> digits.length() <= MAX_DIGITS)
                .map(Integer::valueOf)
                .toList();
    }
}
