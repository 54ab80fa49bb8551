package org.offscope.app.ui.settings;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** What the user chose: {@code settings.json}. The components' names are the file's keys. */
public record Settings(int version, Look theme, List<RunConfiguration> runs) {
    static final Settings DEFAULT = new Settings(1, Look.SYSTEM, List.of());
    private static final int MOST_RUNS = 20;

    /** Which theme to use. */
    public enum Look {
        SYSTEM,
        LIGHT,
        DARK;

        /** The name in the file. */
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public Settings {
        Objects.requireNonNull(theme);
        runs = List.copyOf(runs);
    }

    public Settings withTheme(Look chosen) {
        return new Settings(version, chosen, runs);
    }

    /** Puts a run first, in place of an earlier one of the same command in the same folder. */
    public Settings withRun(RunConfiguration run) {
        Stream<RunConfiguration> others = runs.stream()
                .filter(other -> !other.command().equals(run.command())
                        || !other.directory().equals(run.directory()));
        return new Settings(
                version,
                theme,
                Stream.concat(Stream.of(run), others).limit(MOST_RUNS).toList());
    }

    public Settings withoutRun(RunConfiguration run) {
        return new Settings(
                version,
                theme,
                runs.stream().filter(other -> !other.equals(run)).toList());
    }
}
