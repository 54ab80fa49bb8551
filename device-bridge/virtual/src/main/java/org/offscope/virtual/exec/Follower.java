package org.offscope.virtual.exec;

/** Is told of each instruction of one frame, for as long as an observer has it there. */
@FunctionalInterface
public interface Follower {
    /** The active lanes are about to execute it. */
    void before(Wave wave, int index);
}
