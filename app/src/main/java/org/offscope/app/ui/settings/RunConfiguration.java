package org.offscope.app.ui.settings;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.offscope.app.shared.UserText;
import org.offscope.live.LaunchRequest;
import org.offscope.live.virtual.DeviceChoice;

/** What the Run dialog was told. The components' names are keys of {@code settings.json}. */
public record RunConfiguration(
        List<String> command,
        String directory,
        Map<String, String> environment,
        boolean virtualDevice,
        boolean holdBeforeLoad,
        boolean contents) {

    public RunConfiguration {
        if (command.isEmpty()) {
            throw new IllegalArgumentException("a run needs a program");
        }
        command = List.copyOf(command);
        directory = Path.of(directory).toString();
        environment = Map.copyOf(environment);
    }

    public static RunConfiguration of(LaunchRequest request) {
        return new RunConfiguration(
                request.command(),
                request.directory().toString(),
                request.withContents(false).environment(),
                request.device() instanceof DeviceChoice.Virtual,
                request.holdBeforeLoad(),
                request.comparesContents());
    }

    public LaunchRequest toRequest() {
        return LaunchRequest.of(command)
                .withDirectory(Path.of(directory))
                .withEnvironment(environment)
                .withContents(contents)
                .withDevice(virtualDevice ? DeviceChoice.VIRTUAL : DeviceChoice.NATIVE)
                .withHoldBeforeLoad(holdBeforeLoad);
    }

    /** The command without the program's folders, so that its name is seen however short the room. */
    public String title() {
        Stream<String> program = Stream.of(UserText.fileName(command.getFirst()));
        return UserText.printable(
                Stream.concat(program, command.stream().skip(1)).collect(Collectors.joining(" ")));
    }

    /** The command on one line. */
    public String describe() {
        return UserText.printable(String.join(" ", command));
    }
}
