package org.offscope.app.ui.jump;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.offscope.app.ui.common.EventText;
import org.offscope.app.ui.workspace.Destination;
import org.offscope.app.ui.workspace.View;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.trace.Units;

/** What the typed text leads to: an event by its number, an address, or anything that has a name. */
final class JumpViewModel {
    private static final Pattern EVENT = Pattern.compile("#?(\\d[\\d,]{0,12})");
    private static final Pattern ADDRESS = Pattern.compile("0[xX]\\p{XDigit}{1,16}");

    private final Workspace workspace;
    private final Supplier<List<Destination>> named;
    private final StringProperty query = new SimpleStringProperty("");
    private final ReadOnlyObjectWrapper<List<Destination>> matches = new ReadOnlyObjectWrapper<>(List.of());
    private List<Destination> all = List.of();

    JumpViewModel(Workspace workspace, Supplier<List<Destination>> named) {
        this.workspace = workspace;
        this.named = named;
        query.subscribe((_, _) -> match());
    }

    StringProperty query() {
        return query;
    }

    ReadOnlyObjectProperty<List<Destination>> matches() {
        return matches.getReadOnlyProperty();
    }

    /** Takes stock of what is open now, so that the list does not move under the user while a trace grows. */
    void begin() {
        all = Stream.concat(findings(), named.get().stream()).toList();
        query.set("");
        match();
    }

    private Stream<Destination> findings() {
        return workspace.checker().findings().get().stream()
                .map(finding -> new Destination(
                        "Finding", finding.headline(), finding.rule().id(), () -> {
                            workspace.checker().pick(finding);
                            workspace.show(View.FINDINGS);
                        }));
    }

    private void match() {
        String typed = query.get().strip();
        matches.set(Stream.concat(numbered(typed).stream(), NameMatching.best(all, typed).stream())
                .toList());
    }

    private Optional<Destination> numbered(String typed) {
        if (ADDRESS.matcher(typed).matches()) {
            return Optional.of(new Destination("Address", typed, "Find the buffer that held it", () -> {
                workspace.show(View.MEMORY);
                workspace.soughtAddress().set("");
                workspace.soughtAddress().set(typed);
            }));
        }
        Matcher digits = EVENT.matcher(typed);
        long number = digits.matches() ? Long.parseLong(digits.group(1).replace(",", "")) : Long.MAX_VALUE;
        if (number >= workspace.trace().events().size()) {
            return Optional.empty();
        }
        EventText event = new EventText(workspace.trace(), (int) number);
        return Optional.of(new Destination(
                "Event", "#" + Units.count(number), event.kind().title() + " " + event.subject(), () -> {
                    workspace.selection().event(event.event());
                    workspace.show(View.EVENTS);
                }));
    }
}
