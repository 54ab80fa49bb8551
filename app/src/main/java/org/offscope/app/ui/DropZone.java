package org.offscope.app.ui;

import java.io.File;
import javafx.scene.Scene;
import javafx.scene.input.Dragboard;
import javafx.scene.input.TransferMode;
import javafx.scene.layout.StackPane;
import org.offscope.app.ui.common.Controls;
import org.offscope.app.ui.workspace.Opener;

/** Opens files, or text as a log, that are dropped anywhere on the window, and says so while they hover. */
final class DropZone extends StackPane {
    DropZone(Scene scene, Opener opener) {
        super(Controls.label("Drop to open", "title"));
        setId("drop-zone");
        setMouseTransparent(true);
        setVisible(false);
        scene.setOnDragOver(drag -> {
            boolean wanted = drag.getGestureSource() == null
                    && (drag.getDragboard().hasFiles() || drag.getDragboard().hasString());
            setVisible(wanted);
            if (wanted) {
                drag.acceptTransferModes(TransferMode.COPY);
            }
        });
        scene.setOnDragExited(_ -> setVisible(false));
        scene.setOnDragDropped(drop -> {
            setVisible(false);
            Dragboard dropped = drop.getDragboard();
            if (dropped.hasFiles()) {
                opener.openFiles(dropped.getFiles().stream().map(File::toPath).toList());
            } else {
                opener.openText(dropped.getString());
            }
            drop.setDropCompleted(true);
        });
    }
}
