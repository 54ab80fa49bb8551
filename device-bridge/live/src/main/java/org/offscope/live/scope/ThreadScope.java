package org.offscope.live.scope;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.offscope.image.dwarf.DataType;
import org.offscope.live.expression.Expression;
import org.offscope.live.expression.Scope;
import org.offscope.live.expression.Term;
import org.offscope.virtual.inspect.SourceMap;
import org.offscope.virtual.inspect.StackFrame;
import org.offscope.virtual.inspect.Variable;

/** The variables of one call of one thread, then the device's globals, and then those of the launch. */
public final class ThreadScope implements Scope {
    private final StackFrame frame;
    private final SourceMap image;
    private final LaunchScope launch;
    private final List<Variable> valueless = new ArrayList<>();
    private final Set<String> borrowed = new TreeSet<>();

    public ThreadScope(StackFrame frame, SourceMap image, LaunchScope launch) {
        this.frame = frame;
        this.image = image;
        this.launch = launch;
    }

    public static Term termOf(Variable variable) {
        return switch (variable.location()) {
            case null -> Term.absent(variable.name(), variable.type(), variable.absence());
            case Variable.InMemory(Variable.Computed address) -> Term.place(variable.type(), address::get);
            case Variable.InRegister(Variable.Computed bits) -> Term.ofBits(variable.type(), bits::get);
        };
    }

    @Override
    public Optional<Term> find(String name) throws IOException {
        Optional<Term> found = own(name);
        frame.variables().stream()
                .filter(variable -> variable.name().equals(name) && variable.location() == null)
                .forEach(valueless::add);
        Optional<Term> object = own("this");
        found = found.isPresent() || object.isEmpty() ? found : Expression.memberOf(object.get(), name, this);
        found = found.or(() -> image.global(name).map(ThreadScope::termOf));
        found = found.or(() -> builtIn(name));
        if (found.isEmpty()) {
            found = launch.find(name);
            if (found.isPresent() && launch.constant(name).isEmpty()) {
                borrowed.add(name);
            }
        }
        return found;
    }

    private Optional<Term> own(String name) {
        // A wrapper that has not begun has no values, where the launch has them all.
        return frame.variables().stream()
                .filter(variable ->
                        variable.name().equals(name) && !(name.equals("this") && variable.location() == null))
                .findFirst()
                .map(ThreadScope::termOf);
    }

    private Optional<Term> builtIn(String name) {
        return Optional.ofNullable(
                switch (name) {
                    case "block", "$block" -> Term.value(DataType.LONG, frame::block);
                    case "thread", "$thread" -> Term.value(DataType.INT, frame::thread);
                    default -> null;
                });
    }

    /** Fails if a variable that was looked up has no value. */
    public void requireValues() throws IOException {
        for (Variable each : valueless) {
            termOf(each).number().get();
        }
    }

    /** A sentence if a name was taken for the launch's where the function may well have its own. */
    public Optional<String> caution() {
        return Optional.of("This function has no variable information, so that is the launch's "
                        + String.join(" and ", borrowed) + ", which the thread may have its own copy of.")
                .filter(_ -> !borrowed.isEmpty() && !frame.isDescribed());
    }

    @Override
    public Optional<DataType> type(String name) {
        return image.info().type(name).or(() -> launch.type(name));
    }

    @Override
    public String unknown(String name) {
        return frame.isDescribed()
                ? "there is no variable '" + name
                        + "' here; 'locals' lists this function's, and 'up' goes to its caller."
                : "'" + name + "' is optimised out, as are all of this function's variables; compile with -O0 -g.";
    }

    @Override
    public long load(long address, int bytes) throws IOException {
        return frame.load(address, bytes);
    }

    @Override
    public void store(long address, int bytes, long value) throws IOException {
        frame.store(address, bytes, value);
    }
}
