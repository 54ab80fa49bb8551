package org.offscope.trace.findings.scan;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.offscope.image.DeviceImage;
import org.offscope.image.ImageFormat;
import org.offscope.image.KernelEnvironment;
import org.offscope.image.KernelName;
import org.offscope.trace.Aspect;
import org.offscope.trace.Column;
import org.offscope.trace.Events;
import org.offscope.trace.Fact;
import org.offscope.trace.SourceLocation;
import org.offscope.trace.Trace;
import org.offscope.trace.TracedKernel;
import org.offscope.trace.findings.RawText;
import org.offscope.trace.findings.Rule;
import org.offscope.trace.query.ImageKernel;
import org.offscope.trace.query.KernelJoin;

/** What the launches and the images say about each kernel, and whether it ran on a GPU. */
public final class LaunchedKernels {
    /** GPU allocators align to at least 256 bytes. The host plugin calls malloc, which aligns to 16. */
    private static final int GPU_ALIGNMENT_BITS = 8;

    private static final int MALLOC_ALIGNMENT_BITS = 4;

    /** Addresses that malloc would align so well once in 65,536 runs. */
    private static final int CONVINCING_BITS = 16;

    /** The host plugin's lines carry no such prefix. */
    private static final Pattern GPU_LINE = Pattern.compile("(CUDA|AMDGPU) (device|RTL)|DEVID:");

    private final Trace trace;
    private final List<DeviceImage> images;
    private final Map<Integer, Launched> byId = new LinkedHashMap<>();
    private final Set<Long> alignedAddresses = new HashSet<>();
    private boolean sawMalloc;
    private boolean sawGpu;

    /** One kernel's launches. */
    public static final class Launched {
        public final int first;
        long count;
        public int widest;
        private long mostBlocks = Events.ABSENT;
        public int resources = Events.NONE;

        private Launched(int first) {
            this.first = first;
            this.widest = first;
        }
    }

    /**
     * One target region, as it was launched and as each GPU image has it.
     *
     * @param launched null if it was not launched, or not on a GPU
     */
    public record Region(TracedKernel kernel, @Nullable Launched launched, List<ImageKernel> compiled) {
        public Draft draft(Rule rule) {
            SourceLocation place = kernel.location();
            for (ImageKernel each : compiled) {
                KernelEnvironment environment = each.kernel().environment();
                if (place == null && environment != null && environment.sourceFile() != null) {
                    place = new SourceLocation(
                            environment.sourceFile(), each.kernel().name().line(), 0);
                }
            }
            return new Draft(rule, null, place).in(kernel).times(launched == null ? 0 : launched.count);
        }
    }

    LaunchedKernels(Trace trace, List<DeviceImage> images) {
        this.trace = trace;
        this.images = images;
    }

    void launched(int event) {
        Events events = trace.events();
        int id = events.id(Column.KERNEL, event);
        long blocks = events.get(Column.BLOCKS, event);
        Launched kernel = byId.get(id);
        if (kernel == null) {
            kernel = new Launched(event);
            byId.put(id, kernel);
            long mode = events.get(Column.DETAIL, event);
            // The host plugin reports every launch with a grid as Generic.
            sawGpu |= blocks != Events.ABSENT
                    && (mode != 1
                            || GPU_LINE.matcher(RawText.line(trace, event)).find());
        }
        kernel.count++;
        if (blocks > kernel.mostBlocks) {
            kernel.mostBlocks = blocks;
            kernel.widest = event;
        }
    }

    void noted(int note) {

        Launched kernel = byId.get(trace.events().id(Column.KERNEL, note));
        if (kernel != null && trace.factOf(note) instanceof Fact.Resources) {
            kernel.resources = note;
            sawGpu = true;
        }
    }

    void allocatedAt(long deviceAddress) {
        if (deviceAddress != Events.ABSENT) {
            sawMalloc |= Long.numberOfTrailingZeros(deviceAddress) < GPU_ALIGNMENT_BITS;
            if (alignedAddresses.size() < CONVINCING_BITS) {
                alignedAddresses.add(deviceAddress);
            }
        }
    }

    public boolean anyLaunched() {
        return !byId.isEmpty();
    }

    /** Whether the launches are known to be a GPU's. */
    public boolean surelyOnGpu() {
        boolean onlyGpuImages =
                !images.isEmpty() && images.stream().noneMatch(image -> image.format() == ImageFormat.HOST_ELF);
        return sawGpu
                || trace.tells(Aspect.CALLS)
                || (onlyGpuImages && !trace.runs().isEmpty());
    }

    private boolean likelyOnGpu() {
        int bits = alignedAddresses.stream()
                .mapToInt(address -> Long.numberOfTrailingZeros(address) - MALLOC_ALIGNMENT_BITS)
                .sum();
        return surelyOnGpu() || (!sawMalloc && bits >= CONVINCING_BITS);
    }

    /** Every region that a kernel rule may speak of. A run on the host plugin has none. */
    public List<Region> regions() {
        boolean onGpu = likelyOnGpu();
        List<DeviceImage> gpuImages = images.stream()
                .filter(image -> image.format() != ImageFormat.HOST_ELF)
                .toList();
        if (anyLaunched() && !onGpu && gpuImages.size() < images.size()) {
            return List.of();
        }
        KernelJoin join = new KernelJoin(gpuImages);
        List<Region> regions = new ArrayList<>();
        Set<String> covered = new HashSet<>();
        byId.forEach((id, launched) -> {
            if (onGpu && id != Events.NONE) {
                TracedKernel kernel = trace.kernels().get(id);
                List<ImageKernel> compiled = join.match(kernel).kernels();
                compiled.forEach(found -> covered.add(found.kernel().name().symbol()));
                regions.add(new Region(kernel, launched, compiled));
            }
        });
        Map<KernelName, List<ImageKernel>> others = new LinkedHashMap<>();
        for (DeviceImage image : gpuImages) {
            image.kernels().stream()
                    .filter(kernel -> !covered.contains(kernel.name().symbol()))
                    .forEach(kernel -> others.computeIfAbsent(kernel.name(), _ -> new ArrayList<>())
                            .add(new ImageKernel(image, kernel)));
        }
        others.forEach((name, compiled) -> regions.add(new Region(new TracedKernel(name, null), null, compiled)));
        return regions;
    }
}
