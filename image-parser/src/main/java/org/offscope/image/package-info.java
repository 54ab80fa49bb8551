/**
 * Device images, their kernels, environments and argument layouts, read from the bytes of a file. This package is the
 * module's API. It starts at {@link ImageReader}:
 *
 * {@snippet :
 * for (DeviceImage image : ImageReader.read(path).images()) {
 *     image.kernels().forEach(kernel -> IO.println(kernel.name() + " " + kernel.mode()));
 * }
 * }
 */
@NullMarked
package org.offscope.image;

import org.jspecify.annotations.NullMarked;
