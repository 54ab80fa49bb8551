package org.offscope.virtual.exec;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * Ranks a function's instructions so that diverged lanes meet as early as they can, if the lowest rank always goes first.
 * Each instruction comes after those that lead to it, and a loop's body before whatever follows the loop. The order of
 * the text will not do, as compilers put a loop's end before its body.
 */
public final class ControlFlow {
    private final int[][] successors;
    private final List<List<Integer>> predecessors = new ArrayList<>();

    /** In a depth-first search. An edge to an instruction that was finished no earlier closes a loop. */
    private final int[] finished;

    private final int[] loopDepth;

    private ControlFlow(int[][] successors) {
        this.successors = successors;
        finished = new int[successors.length];
        loopDepth = new int[successors.length];
        for (int i = 0; i < successors.length; i++) {
            predecessors.add(new ArrayList<>(1));
        }
    }

    /** The function starts at 0. Its last instruction is where lanes wait to return together, and ranks last. */
    static int[] ranks(int[][] successors) {
        ControlFlow flow = new ControlFlow(successors);
        flow.search();
        flow.findLoops();
        return flow.order();
    }

    /** The instructions that can be reached other than from the one before. */
    public static BitSet joins(int[][] successors) {
        BitSet joins = new BitSet();
        for (int at = 0; at < successors.length; at++) {
            for (int next : successors[at]) {
                if (next != at + 1) {
                    joins.set(next);
                }
            }
        }
        return joins;
    }

    private void search() {
        int[] tried = new int[successors.length];
        BitSet seen = new BitSet();
        Deque<Integer> path = new ArrayDeque<>(List.of(0));
        seen.set(0);
        for (int count = 0; !path.isEmpty(); ) {
            int at = path.element();
            if (tried[at] == successors[at].length) {
                finished[path.pop()] = ++count;
                continue;
            }
            int next = successors[at][tried[at]++];
            predecessors.get(next).add(at);
            if (!seen.get(next)) {
                seen.set(next);
                path.push(next);
            }
        }
    }

    private boolean closesLoop(int from, int to) {
        return finished[to] >= finished[from];
    }

    /** A loop's header counts as outside it, so that it waits for the end of a loop before it. */
    private void findLoops() {
        int[] loopOf = new int[successors.length];
        Deque<Integer> open = new ArrayDeque<>();
        for (int header = 0; header < successors.length; header++) {
            for (int from : predecessors.get(header)) {
                if (closesLoop(from, header)) {
                    open.push(from);
                }
            }
            while (!open.isEmpty()) {
                int at = open.pop();
                if (finished[at] < finished[header] && loopOf[at] != header + 1) {
                    loopOf[at] = header + 1;
                    loopDepth[at]++;
                    open.addAll(predecessors.get(at));
                }
            }
        }
    }

    private int[] order() {
        int[] waitingFor = new int[successors.length];
        for (int at = 0; at < successors.length; at++) {
            for (int from : predecessors.get(at)) {
                waitingFor[at] += closesLoop(from, at) ? 0 : 1;
            }
        }
        Queue<Integer> ready = new PriorityQueue<>(
                (a, b) -> loopDepth[a] != loopDepth[b] ? loopDepth[b] - loopDepth[a] : finished[b] - finished[a]);
        int[] ranks = new int[successors.length];
        ready.add(0);
        for (int rank = 0; !ready.isEmpty(); rank++) {
            int at = ready.remove();
            ranks[at] = rank;
            for (int next : successors[at]) {
                if (!closesLoop(at, next) && --waitingFor[next] == 0) {
                    ready.add(next);
                }
            }
        }
        ranks[ranks.length - 1] = ranks.length;
        return ranks;
    }
}
