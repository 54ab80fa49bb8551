package org.offscope.app.ui.settings;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.UnaryOperator;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;

/** The saved values as properties. A change shows at once and is written in the background. */
public final class Store implements AutoCloseable {
    private final ExecutorService writer = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().daemon().name("settings").factory());
    private final Queue<String> problems = new ConcurrentLinkedQueue<>();
    private final Set<String> told = ConcurrentHashMap.newKeySet();
    private final Saved<Settings> settings;
    private final Saved<WindowState> state;

    /** One file's value. Use it on the FX thread. */
    public final class Saved<T> {
        private final SavedFile<T> file;
        private final ReadOnlyObjectWrapper<T> value;

        private Saved(SavedFile<T> file) {
            this.file = file;
            value = new ReadOnlyObjectWrapper<>(file.load());
        }

        public T get() {
            return value.get();
        }

        public ReadOnlyObjectProperty<T> property() {
            return value.getReadOnlyProperty();
        }

        /** {@code change} also runs on another thread, on the file's own value. */
        public void change(UnaryOperator<T> change) {
            value.set(change.apply(value.get()));
            if (!writer.isShutdown()) {
                writer.execute(() -> file.change(change));
            }
        }
    }

    /** Reads the files in these folders, which need not exist. Keep it off the FX thread. */
    public Store(Path configFolder, Path stateFolder) {
        settings = new Saved<>(
                new SavedFile<>(configFolder.resolve("settings.json"), Settings.class, Settings.DEFAULT, this::report));
        state = new Saved<>(new SavedFile<>(
                stateFolder.resolve("state.json"), WindowState.class, WindowState.DEFAULT, this::report));
    }

    /** The store that an environment's XDG variables name. */
    public static Store of(Map<String, String> environment) {
        return new Store(
                folder(environment, "XDG_CONFIG_HOME", ".config"),
                folder(environment, "XDG_STATE_HOME", ".local/state"));
    }

    /** The XDG specification has an empty or relative value ignored. */
    private static Path folder(Map<String, String> environment, String variable, String underHome) {
        Path named = Path.of(environment.getOrDefault(variable, ""));
        Path home = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
        return (named.isAbsolute() ? named : home.resolve(underHome)).resolve("offscope");
    }

    public Saved<Settings> settings() {
        return settings;
    }

    public Saved<WindowState> state() {
        return state;
    }

    /** The next thing that went wrong with a file, as a sentence. Each is told once. */
    public Optional<String> nextProblem() {
        return Optional.ofNullable(problems.poll());
    }

    private void report(String problem) {
        if (told.add(problem)) {
            problems.add(problem);
        }
    }

    /** Waits until every change is written. */
    @Override
    public void close() {
        writer.close();
    }
}
