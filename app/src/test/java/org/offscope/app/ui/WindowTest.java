package org.offscope.app.ui;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.geometry.Point2D;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.control.TextField;
import javafx.scene.input.Clipboard;
import javafx.scene.input.KeyCode;
import javafx.scene.text.Text;
import javafx.stage.Stage;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.offscope.app.ui.settings.Store;
import org.offscope.app.ui.workspace.View;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.trace.input.Input;
import org.testfx.framework.junit5.ApplicationTest;
import org.testfx.util.WaitForAsyncUtils;

/** A test that drives the whole window. Each test gets a new one, and fails if the window reports an internal error. */
public abstract class WindowTest extends ApplicationTest {
    private static final int PATIENCE_SECONDS = Integer.getInteger("offscope.patience", 60);

    private MainWindow window;
    private Stage stage;
    private Store store;

    @TempDir
    protected Path settingsFolder;

    @Override
    public void start(Stage primary) {
        store = new Store(settingsFolder, settingsFolder);
        stage = new Stage();
        window = new MainWindow(stage, store);
        stage.setX(0);
        stage.setY(0);
        stage.setWidth(1400);
        stage.setHeight(900);
        stage.show();
    }

    @AfterEach
    void closeWindow() {
        String complaint = onFx(() -> workspace().complaint().get());
        close();
        assertThat(complaint).doesNotContain("internal error");
    }

    private void close() {
        interact(stage::close);
        store.close();
    }

    /** Closes the window and opens another on what it saved. */
    protected void startAgain(Runnable meanwhile) {
        close();
        meanwhile.run();
        interact(() -> start(stage));
        settle();
    }

    protected Stage stage() {
        return stage;
    }

    protected MainWindow mainWindow() {
        return window;
    }

    protected String clipboard() {
        return onFx(() -> Clipboard.getSystemClipboard().getString());
    }

    protected Workspace workspace() {
        return window.workspace();
    }

    /** Does what the command line would, and waits until the window has settled. */
    protected void begin(Startup startup) {
        interact(() -> window.start(startup));
        settle();
    }

    protected void open(Path... files) {
        try {
            begin(new Startup.Open(Input.ofAll(List.of(files), System.in)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Types into the Go to box and takes the best match. */
    protected void goTo(String name) {
        settle();
        push(KeyCode.CONTROL, KeyCode.P);
        interact(() -> lookup("#jump-field").<TextField>query().setText(name));
        push(KeyCode.ENTER);
        settle();
    }

    protected void showTab(View view) {
        interact(() -> workspace().show(view));
        settle();
    }

    /** Waits until no background job is left and the views have heard of the whole trace. */
    protected void settle() {
        await(() -> {
            workspace().poll();
            return workspace().jobs().running().isEmpty();
        });
        WaitForAsyncUtils.waitForFxEvents();
        interact(() -> stage.getScene().getRoot().applyCss());
        interact(() -> stage.getScene().getRoot().layout());
    }

    /** Waits until {@code condition}, which runs on the FX thread, holds. */
    protected void await(Callable<Boolean> condition) {
        try {
            WaitForAsyncUtils.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS, () -> onFx(condition));
        } catch (TimeoutException e) {
            throw new AssertionError("the window never got there; it shows:\n" + textIn(".root"), e);
        }
    }

    /** Waits until the nodes that {@code selector} finds show {@code text}. */
    protected void awaitText(String selector, String text) {
        await(() -> visibleText(selector).contains(text));
    }

    /** All text that can be seen in the nodes that a CSS selector finds, a line for each piece. */
    protected String textIn(String selector) {
        return onFx(() -> visibleText(selector));
    }

    /** The middle of the first piece of text under {@code selector} that reads exactly {@code text}, to click on. */
    protected Point2D inside(String selector, String text) {
        awaitText(selector, text);
        settle();
        return onFx(() -> visibleTexts(selector)
                .filter(piece -> piece.getText().equals(text))
                .findFirst()
                .map(piece -> piece.localToScreen(
                        piece.getLayoutBounds().getCenterX(),
                        piece.getLayoutBounds().getCenterY()))
                .orElseThrow());
    }

    protected <T> T onFx(Callable<T> question) {
        return WaitForAsyncUtils.waitForAsyncFx(TimeUnit.SECONDS.toMillis(PATIENCE_SECONDS), question);
    }

    private String visibleText(String selector) {
        return visibleTexts(selector).map(Text::getText).collect(Collectors.joining("\n"));
    }

    private Stream<Text> visibleTexts(String selector) {
        // A control that was added since the last frame has no text until it is styled and laid out.
        stage.getScene().getRoot().applyCss();
        stage.getScene().getRoot().layout();
        return stage.getScene().getRoot().lookupAll(selector).stream().flatMap(WindowTest::visibleTexts);
    }

    private static Stream<Text> visibleTexts(Node node) {
        if (!node.isVisible()) {
            return Stream.empty();
        }
        return switch (node) {
            case Text text when text.getText() != null && !text.getText().isEmpty() -> Stream.of(text);
            case Parent parent -> parent.getChildrenUnmodifiable().stream().flatMap(WindowTest::visibleTexts);
            default -> Stream.empty();
        };
    }
}
