package org.offscope.image.openmp;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.offscope.image.DeviceImage;
import org.offscope.image.Kernel;
import org.offscope.image.KernelName;
import org.offscope.image.MalformedImageException;
import org.offscope.image.Origin;
import org.offscope.image.Structure;

/** Applies OpenMP's conventions to what a format's reader found. */
public final class ImageDecoder {
    static final String EXEC_MODE_SUFFIX = "_exec_mode";
    static final String COMPILED_DEBUG_KIND = "__omp_rtl_debug_kind";

    private static final String DEVICE_ENVIRONMENT_TITLE = "Device environment";
    private static final int FIRST_RELEASE_WITH_MODE_BITS = 14;

    private ImageDecoder() {}

    /** The finished model of one image. */
    public static DeviceImage decode(RawImage image, Origin origin) throws MalformedImageException {
        Structure deviceEnvironment = deviceEnvironment(image.variables().byName());
        boolean llvm13 = usesLlvm13Modes(image, deviceEnvironment);
        KernelDecoder decoder = new KernelDecoder(image, llvm13);
        List<Kernel> kernels = new ArrayList<>(image.entries().size());
        Set<String> seen = new HashSet<>();
        for (RawImage.Entry entry : image.entries()) {
            // A link without LTO keeps the metadata of every copy of a weak kernel, and the code of the first.
            if (seen.add(entry.symbol())) {
                kernels.add(decoder.decode(entry));
            }
        }
        return new DeviceImage(
                image.target(),
                origin,
                image.bytes().segment(),
                image.producers(),
                kernels,
                Globals.of(image),
                deviceEnvironment,
                new DebugVerdicts(image, kernels, deviceEnvironment, llvm13).all());
    }

    private static @Nullable Structure deviceEnvironment(Map<String, Variable> variables)
            throws MalformedImageException {
        Variable current = variables.get("__omp_rtl_device_environment");
        if (current != null) {
            return Structures.decode(DEVICE_ENVIRONMENT_TITLE, current, Layouts.DEVICE_ENVIRONMENT);
        }
        Variable old = variables.get("omptarget_device_environment");
        return old == null ? null : Structures.decode(DEVICE_ENVIRONMENT_TITLE, old, Layouts.OLD_DEVICE_ENVIRONMENT);
    }

    /** Mode 2 was generic-SPMD in LLVM 13 and is SPMD since, so the rest of the image has to say which is meant. */
    private static boolean usesLlvm13Modes(RawImage image, @Nullable Structure deviceEnvironment)
            throws MalformedImageException {
        Map<String, Variable> variables = image.variables().byName();
        boolean hasModeVariables = false;
        for (Map.Entry<String, Variable> entry : variables.entrySet()) {
            if (entry.getKey().endsWith(EXEC_MODE_SUFFIX)
                    && entry.getKey().startsWith(KernelName.LLVM_PREFIX)
                    && entry.getValue().size() == 1) {
                hasModeVariables = true;
                byte mode = entry.getValue().read(1)[0];
                if (mode == 0 || mode == 3) {
                    return mode == 0;
                }
            }
        }
        if (deviceEnvironment != null) {
            return deviceEnvironment.size() == Integer.BYTES;
        }
        return hasModeVariables
                && !variables.containsKey(COMPILED_DEBUG_KIND)
                && Producers.oldestLlvm(image.producers()).orElse(Integer.MAX_VALUE) < FIRST_RELEASE_WITH_MODE_BITS;
    }
}
