package org.offscope.trace.profile;

import static org.offscope.trace.Events.ABSENT;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Fact;

/** The statistics that Nsight Systems, nvprof, unitrace and Intel's plugin print among one process's output. */
public final class PrintedProfiles {
    private static final Pattern INTEL_DEVICE =
            Pattern.compile("LIBOMPTARGET_PLUGIN_PROFILE\\(.*?DEVICE\\((\\d+)\\).*");
    private static final Pattern INTEL_UNIT = Pattern.compile("Host Time \\((\\w+)\\)");
    private static final Pattern INTEL_ROW = Pattern.compile("(Kernel \\d+|Data(?:Read|Write) \\([^)]*\\)) *: (.*)");
    private static final int INTEL_NUMBERS = 9;
    private static final Pattern NVPROF_ROW =
            Pattern.compile("(?:GPU activities: +)?[\\d.]+% +(\\S+) +(\\d+) +\\S+ +(\\S+) +(\\S+) +(.+)");
    private static final Pattern WITH_UNIT = Pattern.compile("([\\d.]+)(\\w+)");

    private enum Tool {
        NONE,
        NSYS,
        NVPROF,
        UNITRACE,
        INTEL
    }

    private final String file;
    private final ProfileWriter out;
    private final Map<String, String> legend = new HashMap<>();
    private Tool tool = Tool.NONE;
    private @Nullable ProfileTable table;
    private int columns;
    private String device = "";
    private long scale = 1;

    public PrintedProfiles(String file, ProfileWriter out) {
        this.file = file;
        this.out = out;
    }

    /** Takes any line, without its wrappers. */
    public void accept(String text) {
        String line = text.strip();
        Matcher intel = INTEL_DEVICE.matcher(line);
        if (intel.matches()) {
            begin(Tool.INTEL);
            device = intel.group(1);
            legend.clear();
        } else if (line.startsWith("=== ")) {
            begin(line.startsWith("=== Device Timing Summary") ? Tool.UNITRACE : Tool.NONE);
        } else if (line.startsWith("==") && line.endsWith("== Profiling result:")) {
            begin(Tool.NVPROF);
        } else if ((line.startsWith("Time") && line.contains(" Total Time ")) || line.matches("Total \\(\\w+\\)  .*")) {
            begin(Tool.NSYS);
            List<String> headings = List.of(line.split(" {2,}", -1));
            columns = headings.size();
            table = ProfileTable.of(headings, false);
        } else {
            switch (tool) {
                case NSYS -> nsys(line);
                case NVPROF -> nvprof(line);
                case UNITRACE -> unitrace(line);
                case INTEL -> intel(line);
                case NONE -> {}
            }
        }
    }

    private void begin(Tool next) {
        if (table != null) {
            table.finish(file, out);
        }
        table = null;
        tool = next;
    }

    /** No more lines are in sight. */
    public void finish() {
        begin(Tool.NONE);
        out.flush();
    }

    /** The name is last, and alone may hold blanks. */
    private void nsys(String line) {
        if (line.isEmpty()) {
            begin(Tool.NONE);
        } else if (table != null && !line.startsWith("-")) {
            String[] cells = line.split(" +", columns);
            table.add(cells.length, index -> cells[index], out);
        }
    }

    /** A name is quoted, and may hold commas. */
    private void unitrace(String line) {
        int quote = line.lastIndexOf('"');
        if (line.startsWith("Kernel,")) {
            table = ProfileTable.of(List.of(line.split(", *", -1)), false);
        } else if (table != null && line.startsWith("\"") && quote > 0) {
            String[] cells = line.substring(quote).split(", *", -1);
            cells[0] = line.substring(1, quote).replaceFirst("\\[SIMD\\d+ .*]$", "");
            table.add(cells.length, index -> cells[index], out);
        }
    }

    private void nvprof(String line) {
        Matcher row = NVPROF_ROW.matcher(line);
        if (row.matches()) {
            out.addTotal(
                    row.group(5),
                    "",
                    nanos(row.group(1)),
                    ABSENT,
                    new Fact.Total(
                            Quantities.read(row.group(2), 1, false), nanos(row.group(3)), nanos(row.group(4)), ABSENT));
        } else if (!line.contains("Time(%)")) {
            begin(Tool.NONE);
        }
    }

    private static long nanos(String time) {
        Matcher parts = WITH_UNIT.matcher(time);
        return parts.matches() ? Quantities.read(parts.group(1), Quantities.scaleOf(parts.group(2)), false) : ABSENT;
    }

    /** A row has the total, mean, least and most on the host, the same on the device, and the count. */
    private void intel(String line) {
        Matcher unit = INTEL_UNIT.matcher(line);
        Matcher row = INTEL_ROW.matcher(line);
        if (unit.find()) {
            scale = Quantities.scaleOf(unit.group(1));
        } else if (row.matches()) {
            String[] cells = row.group(2).strip().split(" +", -1);
            long count = cells.length == INTEL_NUMBERS ? Quantities.read(cells[8], 1, false) : ABSENT;
            if (cells.length == 1) {
                legend.put(row.group(1), cells[0]);
            } else if (count > 0) {
                out.addTotal(
                        legend.getOrDefault(row.group(1), row.group(1)),
                        device,
                        Quantities.read(cells[4], scale, false),
                        ABSENT,
                        new Fact.Total(
                                count,
                                Quantities.read(cells[6], scale, false),
                                Quantities.read(cells[7], scale, false),
                                ABSENT));
            }
        }
    }
}
