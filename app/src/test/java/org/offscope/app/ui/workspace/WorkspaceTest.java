package org.offscope.app.ui.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.offscope.app.Fixtures;
import org.offscope.app.ui.WindowTest;
import org.offscope.image.ImageFile;

class WorkspaceTest extends WindowTest {
    @Test
    void aJobEndsEvenIfItsViewFails() {
        AtomicBoolean ended = new AtomicBoolean();
        Thread.UncaughtExceptionHandler usual =
                onFx(() -> Thread.currentThread().getUncaughtExceptionHandler());
        interact(() -> Thread.currentThread().setUncaughtExceptionHandler((_, _) -> {}));
        try {
            workspace()
                    .jobs()
                    .submit(
                            "Failing",
                            _ -> "",
                            _ -> {
                                throw new IllegalStateException("a view's mistake");
                            },
                            () -> ended.set(true));
            settle();
        } finally {
            interact(() -> Thread.currentThread().setUncaughtExceptionHandler(usual));
        }

        assertThat(ended).isTrue();
    }

    @Test
    void aCancelledCheckSaysSo() {
        open(Fixtures.path("images/llvm19-gfx90a-modes-dwarf.exe"));
        List<ImageFile> binaries = onFx(() -> workspace().files().get());
        interact(() -> workspace().setBinaries(List.of(), List.of()));
        settle();

        interact(() -> {
            workspace().setBinaries(binaries, List.of());
            workspace().jobs().running().forEach(Jobs.Running::cancel);
        });

        awaitText("#verdict", "The check was stopped");
    }

    @Test
    void aBinaryIsNotCalledCleanBeforeItIsChecked() {
        open(Fixtures.path("images/llvm19-gfx90a-modes-dwarf.exe"));
        List<ImageFile> binaries = onFx(() -> workspace().files().get());
        interact(() -> workspace().setBinaries(List.of(), List.of()));
        await(() -> workspace().checker().unchecked().get().isEmpty());

        boolean checkedAtOnce = onFx(() -> {
            workspace().setBinaries(binaries, List.of());
            return workspace().checker().unchecked().get().isEmpty();
        });

        assertThat(checkedAtOnce).isFalse();
        await(() -> workspace().checker().unchecked().get().isEmpty());
    }
}
