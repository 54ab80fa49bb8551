package org.offscope.app.ui.common;

import java.util.List;
import java.util.function.Function;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.control.ContextMenu;
import javafx.scene.control.MenuItem;
import javafx.scene.input.ContextMenuEvent;

/** Menus that a right click or the Menu key opens on any node of a kind. */
public final class ContextMenus {
    private ContextMenus() {}

    /** Offers the items, if there are any, that {@code itemsFor} gives for the node under the pointer or in focus. */
    public static void offer(Scene scene, Function<Node, List<MenuItem>> itemsFor) {
        ContextMenu menu = new ContextMenu();
        scene.addEventHandler(ContextMenuEvent.CONTEXT_MENU_REQUESTED, request -> {
            menu.hide();
            List<MenuItem> items = request.getTarget() instanceof Node node ? itemsFor.apply(node) : List.of();
            if (!items.isEmpty() && !request.isConsumed()) {
                menu.getItems().setAll(items);
                menu.show(scene.getWindow(), request.getScreenX(), request.getScreenY());
                request.consume();
            }
        });
    }

    /** An item whose text is shown as it is, underscores too. */
    public static MenuItem item(String text, Runnable action) {
        MenuItem item = new MenuItem(text);
        item.setMnemonicParsing(false);
        item.setOnAction(_ -> action.run());
        return item;
    }
}
