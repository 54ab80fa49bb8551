package org.offscope.app.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import org.offscope.app.shared.Example;
import org.offscope.app.ui.Startup;
import org.offscope.app.ui.WindowLauncher;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code offscope demo}. */
@Command(name = "demo", description = "Open a bundled example. It needs no compiler and no GPU.")
final class DemoCommand implements Callable<Integer> {
    @Parameters(
            arity = "0..1",
            paramLabel = "NAME",
            description =
                    "trace (the default): DebugKind and a function trace. race: a solver's race, found and stepped into. hostcall: an AMD kernel's hostcall slot.")
    Example example = Example.TRACE;

    @Override
    public Integer call() throws IOException {
        WindowLauncher.run(new Startup.Demo(example));
        return 0;
    }
}
