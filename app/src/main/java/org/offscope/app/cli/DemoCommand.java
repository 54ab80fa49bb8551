package org.offscope.app.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import org.offscope.app.ui.Startup;
import org.offscope.app.ui.WindowLauncher;
import picocli.CommandLine.Command;

/** {@code offscope demo}. */
@Command(name = "demo", description = "Open the bundled example. It needs no compiler and no GPU.")
final class DemoCommand implements Callable<Integer> {
    @Override
    public Integer call() throws IOException {
        WindowLauncher.run(new Startup.Demo());
        return 0;
    }
}
