/** A simulated NVIDIA device: {@link Program} links PTX, and {@link KernelRun} runs its kernels, the same way every time. */
@NullMarked
package org.offscope.virtual;

import org.jspecify.annotations.NullMarked;
