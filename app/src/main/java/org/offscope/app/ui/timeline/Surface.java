package org.offscope.app.ui.timeline;

import java.nio.IntBuffer;
import java.util.Arrays;
import javafx.scene.image.PixelBuffer;
import javafx.scene.image.PixelFormat;
import javafx.scene.image.WritableImage;

/** An image drawn pixel by pixel. Without a GPU that is many times faster than a canvas of small rectangles. */
final class Surface {
    final int width;
    final int height;
    final WritableImage image;
    private final int[] pixels;
    private final PixelBuffer<IntBuffer> buffer;

    Surface(int width, int height) {
        this.width = width;
        this.height = height;
        this.pixels = new int[width * height];
        this.buffer = new PixelBuffer<>(width, height, IntBuffer.wrap(pixels), PixelFormat.getIntArgbPreInstance());
        this.image = new WritableImage(buffer);
    }

    /** Copies one line of pixels to the lines {@code [top, bottom)}. */
    void repeat(int[] line, int top, int bottom) {
        for (int y = Math.max(0, top); y < Math.min(height, bottom); y++) {
            System.arraycopy(line, 0, pixels, y * width, width);
        }
    }

    void fill(int left, int top, int right, int bottom, int argb) {
        for (int y = Math.max(0, top); y < Math.min(height, bottom); y++) {
            Arrays.fill(pixels, y * width + left, y * width + Math.min(width, right), argb);
        }
    }

    /** Fills the lines {@code [top, bottom)} of one column. */
    void column(int x, int top, int bottom, int argb) {
        for (int y = Math.max(0, top); y < Math.min(height, bottom); y++) {
            pixels[y * width + x] = argb;
        }
    }

    void show() {
        buffer.updateBuffer(_ -> null);
    }
}
