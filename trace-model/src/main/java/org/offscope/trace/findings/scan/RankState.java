package org.offscope.trace.findings.scan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Events;
import org.offscope.trace.Fact;
import org.offscope.trace.Lane;

/** What is known of one process so far. */
public final class RankState {
    public final int number;

    /** The live mappings, by origin. */
    public final Map<Integer, MappingLifetime> lifetimes = new HashMap<>();

    /** Rises with everything that may read or write mapped memory: launches, and uses of device addresses. */
    public long uses;

    public boolean receivedAny;
    public boolean releasedAny;
    public int lastLaunch = Events.NONE;
    public int lastTable = Events.NONE;
    public int lastAssertion = Events.NONE;

    /** The last copy that no map item accounts for. */
    public int lastStrayCopy = Events.NONE;

    /** Whether the runtime reported a failure. */
    public boolean failed;

    /** Whether Compute Sanitizer reported a fault, which the runtime then reports too. */
    boolean sanitizerReported;

    /** Whether kernels can reach mapped memory through their recorded arguments alone, as no pointer is attached. */
    boolean kernelsReachOnlyArguments;

    /** In a recording, the constructs that never returned. */
    public final List<Integer> openRegions = new ArrayList<>();

    /** In a recording, the launches that never returned or whose region did not. */
    public final List<Integer> openLaunches = new ArrayList<>();

    /** The fatal signal that the recording has, if any. */
    public Fact.@Nullable Crash crash;

    RankState(int number) {
        this.number = number;
    }

    /** Such as {@code " on rank 3"}; empty without ranks. */
    public String on() {
        return number == Lane.UNKNOWN ? "" : " on rank " + number;
    }
}
