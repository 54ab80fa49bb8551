package org.offscope.live.virtual;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.offscope.image.KernelName;
import org.offscope.live.expression.Expression;
import org.offscope.live.expression.Located;
import org.offscope.live.scope.Element;
import org.offscope.live.scope.LaunchScope;
import org.offscope.live.scope.ThreadScope;
import org.offscope.trace.Units;
import org.offscope.virtual.Kernel;
import org.offscope.virtual.KernelRun;
import org.offscope.virtual.inspect.StackFrame;
import org.offscope.virtual.inspect.Watch;
import org.offscope.virtual.inspect.Write;

/** Stops a kernel after a write to one element. One that is set before its names have a meaning takes it at the first launch that gives them one. */
public final class Watchpoint {
    private final Expression expression;
    private final @Nullable Expression condition;
    private volatile @Nullable Element element;
    private volatile int number;

    /** For a variable in local or shared memory, whose address means something else in another launch. */
    private volatile @Nullable KernelRun onlyIn;

    private volatile Predicate<StackFrame> applies = _ -> true;

    public Watchpoint(Expression expression, @Nullable Expression condition) {
        this.expression = expression;
        this.condition = condition;
    }

    /** As the {@code watch} command spells it. */
    public String label() {
        return expression.text() + (condition == null ? "" : " if " + condition.text());
    }

    public void setNumber(int value) {
        number = value;
    }

    public boolean isPending() {
        return element == null;
    }

    public void bind(Element meant) {
        element = meant;
    }

    /** Confines it to some writers in one launch. */
    public void confine(KernelRun run, Predicate<StackFrame> writers) {
        onlyIn = run;
        applies = writers;
    }

    /** Null if a launch cannot reach the element. {@code told} gets the sentence of each stop. */
    @Nullable
    Watch in(KernelRun run, LaunchScope scope, Consumer<String> told) throws IOException {
        if (element == null) {
            try {
                element = Element.of(expression.locate(scope), scope);
            } catch (IOException _) {
                return null;
            }
        }
        OptionalLong address =
                onlyIn != null && !onlyIn.equals(run) ? OptionalLong.empty() : element.addressIn(scope.mappings());
        return address.isEmpty()
                ? null
                : new Armed(run.launch().kernel(), element.located(), address.getAsLong(), scope, told);
    }

    private final class Armed implements Watch {
        private final Kernel kernel;
        private final Located located;
        private final long address;
        private final LaunchScope scope;
        private final Consumer<String> told;

        /** The writes of the latest instruction that have not been asked about. */
        private final Deque<Write> following = new ArrayDeque<>();

        Armed(Kernel kernel, Located located, long address, LaunchScope scope, Consumer<String> told) {
            this.kernel = kernel;
            this.located = located;
            this.address = address;
            this.scope = scope;
            this.told = told;
        }

        @Override
        public long address() {
            return address;
        }

        @Override
        public int bytes() {
            return located.bytes();
        }

        @Override
        public boolean written(Write write) {
            following.add(write);
            return true;
        }

        @Override
        public boolean stopsAfter(Write write, StackFrame writer) {
            List<Write> later = following.stream()
                    .dropWhile(each -> !each.equals(write))
                    .skip(1)
                    .toList();
            following.retainAll(later);
            String failure = "";
            try {
                if (!applies.test(writer)
                        || (condition != null
                                && condition
                                                .with(expression, located, address)
                                                .asCondition(new ThreadScope(
                                                        writer, kernel.program().sourceMap(), scope))
                                                .get()
                                        == 0)) {
                    return false;
                }
            } catch (IOException cause) {
                failure = "\nIts condition cannot be evaluated: " + cause.getMessage();
            }
            String others = following.isEmpty()
                    ? ""
                    : "\nThe same instruction wrote it %s, and left %s"
                            .formatted(
                                    Units.count(following.size(), "more time", "more times"),
                                    located.print(following.getLast().after()));
            told.accept("Watchpoint %d in kernel %s (simulated): %s wrote %s %s: old value %s, new value %s"
                            .formatted(
                                    number,
                                    KernelName.parse(kernel.symbol()).label(),
                                    write.thread().label(),
                                    expression.text(),
                                    write.place().where(),
                                    located.print(write.before()),
                                    located.print(write.after()))
                    + others
                    + failure);
            following.clear();
            return true;
        }
    }
}
