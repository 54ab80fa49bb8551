package org.offscope.image.ptx;

import java.util.List;

/**
 * A kernel or device function with a body.
 *
 * @param maxThreads from {@code .maxntid} or {@code .reqntid}; 0 if there is neither
 * @param variables those of its body that live in memory
 */
public record Function(
        String name,
        boolean kernel,
        List<Declaration> results,
        List<Declaration> parameters,
        int maxThreads,
        List<Declaration> variables,
        List<Instruction> body) {}
