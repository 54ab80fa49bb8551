package org.offscope.image;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a kernel's symbol says about its source.
 *
 * @param symbol the name as the compiler wrote it
 * @param function the enclosing host function, still mangled; null if the symbol is not an OpenMP one
 * @param line the directive's line; 0 if the symbol has none
 * @param ordinal which region of that line (LLVM) or of that function (GCC), from 0
 */
public record KernelName(String symbol, @Nullable String function, int line, int ordinal) {
    /** How the symbols of LLVM's target regions start. */
    public static final String LLVM_PREFIX = "__omp_offloading_";

    private static final int MAX_DIGITS = 9;
    private static final Pattern NVIDIA = Pattern.compile("nvkernel_(.+)_F\\d+L(\\d{1,9})_\\d+(_?)");
    private static final Pattern CRAY =
            Pattern.compile("([^$]+?)(?:\\$([^$]+?))?_?\\$ck_L(\\d{1,9})_\\d+(?:_cce\\$.*)?");
    private static final String CRAY_VARIANT = "_cce$";

    /** Takes a symbol apart; any string is accepted. */
    public static KernelName parse(String symbol) {
        KernelName name = symbol.startsWith(LLVM_PREFIX) ? parseLlvm(symbol) : parseGcc(symbol);
        name = name != null ? name : parseVendors(symbol);
        return name != null ? name : new KernelName(symbol, null, 0, 0);
    }

    /** {@code __omp_offloading_DEVICE_FILE_FUNCTION_lLINE[_ORDINAL]}, read from the end: a function may end in _l3. */
    private static @Nullable KernelName parseLlvm(String symbol) {
        int start = skipHexId(symbol, skipHexId(symbol, LLVM_PREFIX.length()));
        int lineEnd = symbol.length();
        int lineStart = numberStart(symbol, lineEnd);
        int ordinal = 0;
        if (lineStart > 0 && symbol.charAt(lineStart - 1) == '_') {
            ordinal = Integer.parseInt(symbol, lineStart, lineEnd, 10);
            lineEnd = lineStart - 1;
            lineStart = numberStart(symbol, lineEnd);
        }
        int end = lineStart - "_l".length();
        if (start < 0 || end <= start || !symbol.startsWith("_l", end)) {
            return null;
        }
        int line = Integer.parseInt(symbol, lineStart, lineEnd, 10);
        return new KernelName(symbol, symbol.substring(start, end), line, ordinal);
    }

    /** {@code FUNCTION._omp_fn.ORDINAL}, with dollar signs for the dots in PTX. */
    private static @Nullable KernelName parseGcc(String symbol) {
        int number = numberStart(symbol, symbol.length());
        int end = number - "._omp_fn.".length();
        if (end <= 0 || !(symbol.startsWith("._omp_fn.", end) || symbol.startsWith("$_omp_fn$", end))) {
            return null;
        }
        return new KernelName(symbol, symbol.substring(0, end), 0, Integer.parseInt(symbol.substring(number)));
    }

    /** NVIDIA's and Cray's. Their last number counts a file's kernels, so it is no ordinal. Fortran adds an underscore. */
    private static @Nullable KernelName parseVendors(String symbol) {
        Matcher nvidia = NVIDIA.matcher(symbol);
        Matcher cray = CRAY.matcher(symbol);
        if (nvidia.matches()) {
            return new KernelName(
                    symbol,
                    nvidia.group(3).isEmpty()
                            ? nvidia.group(1)
                            : nvidia.group(1).replaceFirst("(?<=.)_$", ""),
                    Integer.parseInt(nvidia.group(2)),
                    0);
        } else if (symbol.contains("$ck_L") && cray.matches()) {
            return new KernelName(
                    symbol,
                    (cray.group(2) == null ? "" : cray.group(2) + "::") + cray.group(1),
                    Integer.parseInt(cray.group(3)),
                    0);
        }
        KernelName plain = symbol.startsWith(LLVM_PREFIX) && symbol.contains(CRAY_VARIANT)
                ? parseLlvm(symbol.substring(0, symbol.indexOf(CRAY_VARIANT)))
                : null;
        return plain == null ? null : new KernelName(symbol, plain.function, plain.line, plain.ordinal);
    }

    /** The index after the hex digits at {@code start} and their underscore, or -1. */
    private static int skipHexId(String symbol, int start) {
        int end = start;
        while (end >= 0 && end < symbol.length() && HexFormat.isHexDigit(symbol.charAt(end))) {
            end++;
        }
        return end > start && symbol.startsWith("_", end) ? end + 1 : -1;
    }

    /** Where the decimal number that ends at {@code end} starts, or -1. */
    private static int numberStart(String symbol, int end) {
        int start = end;
        while (start > 0 && symbol.charAt(start - 1) >= '0' && symbol.charAt(start - 1) <= '9') {
            start--;
        }
        return start < end && end - start <= MAX_DIGITS ? start : -1;
    }

    /** Whether LLVM made this kernel from an OpenMP target region. */
    public boolean isLlvmRegion() {
        return function != null && symbol.startsWith(LLVM_PREFIX);
    }

    /** The function as its author wrote it; in C++, with its parameter list. */
    public String demangled() {
        return Demangler.demangle(function == null ? symbol : function);
    }

    /** A short name for lists, such as {@code saxpy:12} or {@code grid::Field::smooth:19}. */
    public String label() {
        String name = Demangler.shortName(function == null ? symbol : function);
        String place = line > 0 ? name + ":" + line : name;
        return ordinal > 0 ? place + " #" + ordinal : place;
    }

    /** Equal for one target region in two builds, although the ids in its symbol differ. */
    public String identity() {
        return function == null ? symbol : function + ":" + line + "#" + ordinal;
    }
}
