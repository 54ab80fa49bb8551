package org.offscope.app.cli.live;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.offscope.live.Agent;
import org.offscope.live.DebuggerException;
import org.offscope.live.LaunchRequest;
import org.offscope.live.virtual.DeviceChoice;
import picocli.CommandLine.Option;

/** Which launches of a real GPU to save. The agent reads them from the environment. */
final class CaptureOptions {
    private static final Pattern CHOICE =
            Pattern.compile("[^;\\s](?:(?! if | launch )[^;])*(?: launch [1-9]\\d{0,17})?");
    private static final Pattern SIZE =
            Pattern.compile("\\d{1,15}|\\d{1,9}[KM]|\\d{1,6}[GT]", Pattern.CASE_INSENSITIVE);

    @Option(
            names = "--capture",
            paramLabel = "WHICH",
            description =
                    "Save launches of a real GPU for 'replay', with the program's data: all; fault, for the last one if the program fails; or FUNCTION or FILE:LINE, with 'launch N' after it for one. May be repeated.")
    List<String> choices = new ArrayList<>();

    @Option(
            names = "--capture-limit",
            paramLabel = "SIZE",
            description = "The most that a process's captures may take, such as 500M. The default is 4G.")
    @Nullable
    String limit;

    @Option(names = "--capture-result", description = "Also keep what the GPU computed, for a replay to compare.")
    boolean keepsResult;

    LaunchRequest addTo(LaunchRequest request) throws DebuggerException {
        Map<String, String> environment = new HashMap<>(request.environment());
        for (String choice : choices) {
            if (!CHOICE.matcher(choice).matches()) {
                throw new DebuggerException(
                        "--capture takes all, fault, or a place such as 'solve launch 500', and no condition.");
            }
            environment.merge(Agent.CAPTURE, choice.strip(), (earlier, added) -> earlier + ";" + added);
        }
        if (limit != null && !SIZE.matcher(limit).matches()) {
            throw new DebuggerException("--capture-limit takes a size such as 500M or 16G.");
        } else if (!choices.isEmpty() && request.device() instanceof DeviceChoice.Virtual) {
            throw new DebuggerException("the virtual device saves every launch; leave --capture out.");
        }
        environment.compute(Agent.CAPTURE_LIMIT, (_, _) -> limit);
        environment.compute(Agent.CAPTURE_RESULT, (_, _) -> keepsResult ? "1" : null);
        return request.withEnvironment(environment);
    }
}
