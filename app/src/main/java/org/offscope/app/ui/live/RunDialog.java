package org.offscope.app.ui.live;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import javafx.application.Platform;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.event.ActionEvent;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ButtonBar.ButtonData;
import javafx.scene.control.ButtonType;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Dialog;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.Priority;
import javafx.stage.Window;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;
import org.offscope.app.shared.ShellWords;
import org.offscope.app.ui.common.Choices;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.common.FileDialogs;
import org.offscope.app.ui.settings.RunConfiguration;
import org.offscope.app.ui.settings.Settings;
import org.offscope.app.ui.settings.Store;
import org.offscope.live.LaunchRequest;
import org.offscope.live.virtual.DeviceChoice;

/** Asks which program to run, and how. */
public final class RunDialog extends Dialog<ButtonType> {
    private final GridPane form = new GridPane(10, 8);
    private final TextField program = field("Program", "run-program", "./my_app");
    private final TextField arguments = field("Arguments", "run-arguments", "Quoted as in a shell");
    private final TextField directory = field("Working folder", "run-directory", "");
    private final TextField environment = field("Environment", "run-environment", "NAME=value NAME=value");
    private final CheckBox virtual =
            new CheckBox("Use the virtual device: a simulated NVIDIA GPU, for programs built with -g");
    private final CheckBox hold = new CheckBox("Hold before the first image is loaded");
    private final CheckBox contents =
            new CheckBox("Compare buffer contents, to prove lost, stale and needless copies (slower)");

    private final CheckBox sanitize =
            new CheckBox("Sanitize: find races, and uninitialised and stale data (uses both of those)");

    /** The form starts as {@code start}, whose program may be empty. */
    public RunDialog(Window owner, Store.Saved<Settings> settings, LaunchRequest start, Consumer<LaunchRequest> onRun) {
        initOwner(owner);
        setTitle("Run a program");
        setResizable(true);
        fill(start);
        Label problem = Controls.paragraph("", "failure");
        form.add(Controls.iconButton("Choose the program", Feather.FOLDER, this::browse), 2, 0);
        virtual.setId("run-virtual");
        form.add(virtual, 1, form.getRowCount());
        form.add(contents, 1, form.getRowCount());
        form.add(sanitize, 1, form.getRowCount());
        sanitize.setId("run-sanitize");
        form.add(hold, 1, form.getRowCount());
        contents.setId("run-contents");
        form.add(problem, 1, form.getRowCount());
        offerEarlier(settings);
        problem.setPrefWidth(0);
        problem.setMaxWidth(Double.MAX_VALUE);
        form.getStyleClass().add("form");

        ButtonType run = new ButtonType("Run", ButtonData.OK_DONE);
        getDialogPane().setContent(form);
        getDialogPane().getButtonTypes().addAll(run, ButtonType.CANCEL);
        Node runButton = getDialogPane().lookupButton(run);
        runButton.setId("run-start");
        runButton.disableProperty().bind(program.textProperty().map(String::isBlank));
        runButton.addEventFilter(ActionEvent.ACTION, click -> {
            try {
                LaunchRequest request = request();
                // After this dialog has closed, as another may follow.
                Platform.runLater(() -> onRun.accept(request));
            } catch (IllegalArgumentException mistake) {
                problem.setText(mistake.getMessage());
                click.consume();
            }
        });
        setOnShown(_ -> program.requestFocus());
    }

    private void offerEarlier(Store.Saved<Settings> settings) {
        if (settings.get().runs().isEmpty()) {
            return;
        }
        ObjectProperty<@Nullable RunConfiguration> chosen = new SimpleObjectProperty<>();
        Choices<RunConfiguration> earlier = new Choices<>(
                settings.property().when(showingProperty()).map(Settings::runs),
                chosen,
                run -> run.describe() + "   in " + run.directory(),
                run -> {
                    chosen.set(run);
                    fill(run.toRequest());
                });
        earlier.setId("run-earlier");
        earlier.setPromptText("Fill the form from an earlier run");
        earlier.setMaxWidth(Double.MAX_VALUE);
        earlier.setPrefWidth(0);
        Label label = new Label("Earlier runs");
        label.setLabelFor(earlier);
        Button forget = Controls.iconButton("Forget this run", Feather.TRASH_2, () -> {
            RunConfiguration run = Objects.requireNonNull(chosen.get());
            chosen.set(null);
            settings.change(old -> old.withoutRun(run));
        });
        forget.disableProperty().bind(chosen.isNull());
        form.addRow(form.getRowCount(), label, earlier, forget);
    }

    private TextField field(String name, String id, String prompt) {
        TextField field = new TextField();
        field.setId(id);
        field.setPromptText(prompt);
        Label label = new Label(name);
        label.setLabelFor(field);
        GridPane.setHgrow(field, Priority.ALWAYS);
        form.addRow(form.getRowCount(), label, field);
        return field;
    }

    private void fill(LaunchRequest request) {
        program.setText(request.command().getFirst());
        arguments.setText(
                ShellWords.join(request.command().subList(1, request.command().size())));
        directory.setText(request.directory().toString());
        environment.setText(
                ShellWords.join(request.withContents(false).withSanitizer(false).environment().entrySet().stream()
                        .map(variable -> variable.getKey() + "=" + variable.getValue())
                        .sorted()
                        .toList()));
        sanitize.setSelected(request.sanitizes());
        contents.setSelected(request.comparesContents());
        virtual.setSelected(request.device() instanceof DeviceChoice.Virtual);
        hold.setSelected(request.holdBeforeLoad());
    }

    private void browse() {
        FileDialogs.open(getDialogPane().getScene().getWindow(), "Choose the program")
                .ifPresent(file -> program.setText(file.toString()));
    }

    private LaunchRequest request() {
        List<String> command = new ArrayList<>(List.of(program.getText().strip()));
        command.addAll(ShellWords.split(arguments.getText()));
        Map<String, String> variables = new LinkedHashMap<>();
        for (String setting : ShellWords.split(environment.getText())) {
            int equals = setting.indexOf('=');
            if (equals <= 0) {
                throw new IllegalArgumentException("Write '" + setting + "' in the environment as NAME=value.");
            }
            variables.put(setting.substring(0, equals), setting.substring(equals + 1));
        }
        return LaunchRequest.of(command)
                .withDirectory(Path.of(directory.getText().strip()).toAbsolutePath())
                .withEnvironment(variables)
                .withContents(contents.isSelected())
                .withDevice(virtual.isSelected() ? DeviceChoice.VIRTUAL : DeviceChoice.NATIVE)
                .withSanitizer(sanitize.isSelected())
                .withHoldBeforeLoad(hold.isSelected());
    }
}
