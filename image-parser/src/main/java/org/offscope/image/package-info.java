/**
 * Device images, their kernels, environments and argument layouts, read from the bytes of a file. The module's API
 * is this package, {@code elf} and {@code io}. It starts at {@link ImageReader}:
 *
 * {@snippet :
 * for (DeviceImage image : ImageReader.read(path).images()) {
 *     image.kernels().forEach(kernel -> IO.println(kernel.name() + " " + kernel.execMode()));
 * }
 * }
 */
@NullMarked
package org.offscope.image;

import org.jspecify.annotations.NullMarked;
