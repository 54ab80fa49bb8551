package org.offscope.app.ui.kernel;

import java.nio.file.Path;
import java.util.List;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import org.jspecify.annotations.Nullable;
import org.offscope.app.ui.workspace.Refresher;
import org.offscope.app.ui.workspace.Workspace;
import org.offscope.image.DeviceImage;
import org.offscope.image.ImageFormat;
import org.offscope.image.gfx9.Processor;
import org.offscope.trace.query.ImageKernel;
import org.offscope.trace.source.Disassembly;
import org.offscope.trace.source.SourceFinder;

/** An AMD kernel's instructions under their source lines. */
final class CodeSection extends ListView<Disassembly.Row> {
    private static final double HEIGHT = 420;

    private final Refresher<List<Disassembly.Row>> decoding;
    private final Workspace workspace;

    CodeSection(Workspace workspace) {
        this.workspace = workspace;
        decoding = new Refresher<>(
                workspace.jobs(), "Decoding the kernel", rows -> getItems().setAll(rows));
        setId("disassembly");
        setAccessibleText("Disassembly");
        setFixedCellSize(18);
        setMinHeight(HEIGHT);
        setPrefHeight(HEIGHT);
        getStyleClass().add("mono");
        setCellFactory(_ -> new ListCell<>() {
            @Override
            protected void updateItem(Disassembly.@Nullable Row row, boolean empty) {
                super.updateItem(row, empty);
                setText(row == null ? null : " ".repeat(2 * row.kind().ordinal()) + row.text());
                getStyleClass().remove("strong");
                if (row != null && row.kind() != Disassembly.Kind.INSTRUCTION) {
                    getStyleClass().add("strong");
                }
            }
        });
    }

    static boolean canShow(DeviceImage image) {
        return image.format() == ImageFormat.AMDGPU_ELF
                && Processor.named(image.arch()).isPresent();
    }

    void show(ImageKernel found) {
        List<Path> folders = SourceFinder.foldersOf(workspace.trace(), List.of());
        getItems().clear();
        decoding.restart(_ ->
                new Disassembly(found.image(), folders).of(found.kernel().name().symbol()));
    }
}
