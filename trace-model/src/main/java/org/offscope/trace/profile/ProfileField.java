package org.offscope.trace.profile;

import java.util.List;

/** What a column of a profile can hold, with the headings that profilers give it, in lower case and without units or punctuation. */
enum ProfileField {
    NAME("kernelname", "kernel", "name", "direction", "operation"),
    DEVICE("agentid", "gpuid", "device", "deviceid", "devid"),
    START("starttimestamp", "beginns", "start"),
    END("endtimestamp", "endns", "end"),
    DURATION("durationns", "duration"),
    BYTES("bytes", "size"),
    BLOCKS_X("grdx", "gridx"),
    BLOCKS_Y("grdy", "gridy"),
    BLOCKS_Z("grdz", "gridz"),
    /** AMD's grids count work-items. */
    ITEMS_X("gridsizex", "gridsize", "grd"),
    ITEMS_Y("gridsizey"),
    ITEMS_Z("gridsizez"),
    THREADS_X("workgroupsizex", "workgroupsize", "wgr", "blkx", "blockx"),
    THREADS_Y("workgroupsizey", "blky", "blocky"),
    THREADS_Z("workgroupsizez", "blkz", "blockz"),
    COUNT("calls", "instances", "count", "operations"),
    TOTAL("totaldurationns", "totalduration", "totaltime", "time"),
    TOTAL_BYTES("total"),
    LEAST("minns", "min", "minimum"),
    MOST("maxns", "max", "maximum"),
    DEVIATION("stddev");

    private final String headings;

    ProfileField(String... headings) {
        this.headings = String.join(" ", headings);
    }

    /** The likeliest first. */
    List<String> headings() {
        return List.of(headings.split(" ", -1));
    }
}
