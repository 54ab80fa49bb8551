package org.offscope.virtual.exec;

/** A decoded instruction. */
@FunctionalInterface
public interface Operation {
    /** Executes it for the active lanes. The wave's program counter already points at the next instruction. */
    void execute(Wave wave);
}
