package org.offscope.trace.log.dialect;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.Events;
import org.offscope.trace.Fact;
import org.offscope.trace.Failure;
import org.offscope.trace.Failure.Kind;
import org.offscope.trace.Failure.Range;
import org.offscope.trace.Failure.Reporter;
import org.offscope.trace.log.token.CachedLocation;
import org.offscope.trace.log.token.CachedName;
import org.offscope.trace.log.token.Cursor;
import org.offscope.trace.log.token.FailureRole;
import org.offscope.trace.log.token.Keywords;
import org.offscope.trace.log.token.Token;

/** Reads what one line of any runtime's failure report, or a remark, says. */
final class FailureReports {
    private static final Map<Kind, Pattern> WORDS = new EnumMap<>(Map.ofEntries(
            Map.entry(
                    Kind.MAPPING_EXTENSION,
                    words(
                            "explicit extension not allowed|is already mapped|when only \\[|partially present|overlaps present|Another instance of the address range|partially includes the memory")),
            Map.entry(
                    Kind.NOT_PRESENT,
                    words(
                            "required by 'present'|present clause|present_table failed|not found on device|not present on|wasn't mapped|is not mapped")),
            Map.entry(
                    Kind.OUT_OF_MEMORY,
                    words(
                            "out.of.(device.)?memory|OUT_OF_RESOURCES|memory allocation fail|fail\\w* to allocate|hsa_\\w*_allocate|cuMemAlloc")),
            Map.entry(
                    Kind.WRONG_ARCHITECTURE,
                    words(
                            "No images found compatible|no kernel image is available|NO_BINARY_FOR_GPU|INVALID_ISA|does not match GPU ISA|invalid device function|kernel image is invalid|not compatible with|unsupported toolchain")),
            Map.entry(Kind.STACK_OVERFLOW, words("hardware.stack")),
            Map.entry(Kind.MISALIGNED, words("misaligned")),
            Map.entry(Kind.TOO_MANY_CAPTURES, words("Too many arguments in kmp_invoke_microtask")),
            Map.entry(
                    Kind.FAULT,
                    words(
                            "access fault|fault from GPU|GPU Memory Error|illegal (memory|address|instruction)|ILLEGAL_ADDRESS|launch fail|LAUNCH_FAILED|hardware trap|APERTURE_VIOLATION|ERROR_EXCEPTION|MEMORY_FAULT|invalid (program counter|address space)|Kernel aborted|launch timed out")),
            Map.entry(Kind.ASSERTION, words("device-side assert|CUDA_ERROR_ASSERT")),
            Map.entry(
                    Kind.NO_DEVICE,
                    words(
                            "is set to MANDATORY|call to cuInit returned|does not support Unified Memory|Could not run target region")),
            Map.entry(Kind.MAPPING_FAILED, words("device failure or illegal mapping"))));

    /** Host memory, which LLVM writes with its size and GCC with its end. */
    private static final Pattern HOST_RANGE =
            Pattern.compile("0x(\\p{XDigit}{1,16})(?: \\((-?\\d{1,18}) bytes\\)|\\.\\.0x(\\p{XDigit}{1,16})\\))");

    private static final Pattern FAULT_ADDRESS = Pattern.compile(
            "(?:virtual address|\\) on address|from GPU at|] Addr:) +(?:\\(nil\\)|(?:0x)?(\\p{XDigit}{1,16})\\b)");
    private static final Pattern VARIABLE = Pattern.compile("(?<=failed for '|placing variable ')[^']+|(?<=name=)\\S+");

    /** LLVM writes either the symbol, or a description with the symbol in parentheses. ROCm's debug agent lists its code. */
    private static final Pattern KERNEL =
            Pattern.compile("^Kernel (?:\\d+: )?'(?:.*\\(([^()]+)\\)|(.*))'|^Disassembly for function (\\S+?):?$");

    private static final Pattern MISMATCH = Pattern.compile("\\[Image: ([^]]+)].{0,20}?\\[Env(?:ironment)?: ([^]:]+)");
    private static final Keywords NO_DEVICE =
            new Keywords("Disabling nvptx offloading", "Offload is disabled", "No RTL found for image");
    private static final Keywords NO_PLUGIN = new Keywords(
            "Run-time could not be initialized", "no CUDA-capable device", "driver version is insufficient");

    private FailureReports() {}

    private static Pattern words(String alternatives) {
        return Pattern.compile(alternatives, Pattern.CASE_INSENSITIVE);
    }

    static Token line(Reporter runtime, FailureRole role, Cursor body) {
        return line(runtime, role, body, null);
    }

    static Token line(Reporter runtime, FailureRole role, Cursor body, @Nullable CachedLocation place) {
        String text = body.text();
        Kind kind = WORDS.entrySet().stream()
                .filter(entry -> entry.getValue().matcher(text).find())
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(Kind.OTHER);
        boolean ofMapping = kind == Kind.MAPPING_EXTENSION || kind == Kind.NOT_PRESENT;
        List<Range> ranges = (ofMapping ? HOST_RANGE : FAULT_ADDRESS)
                .matcher(text)
                .results()
                .limit(2)
                .map(FailureReports::range)
                .toList();
        Failure failure = new Failure(
                kind,
                runtime,
                text,
                captured(KERNEL, text),
                null,
                ranges.isEmpty() ? null : ranges.getFirst(),
                ofMapping && ranges.size() > 1 ? ranges.getLast() : null,
                captured(VARIABLE, text),
                place == null ? null : place.location());
        return new Token.FailureLine(role, failure, note(body));
    }

    private static Range range(MatchResult found) {
        long start = found.group(1) == null ? 0 : Long.parseUnsignedLong(found.group(1), 16);
        if (found.groupCount() == 1) {
            return new Range(start, Events.ABSENT);
        }
        return new Range(
                start,
                found.group(2) != null
                        ? Long.parseLong(found.group(2))
                        : Long.parseUnsignedLong(found.group(3), 16) - start);
    }

    /** The last group that took part in the first match, or else all of that match. */
    private static @Nullable String captured(Pattern pattern, String text) {
        Matcher found = pattern.matcher(text);
        int group = found.find() ? found.groupCount() : -1;
        while (group > 0 && found.group(group) == null) {
            group--;
        }
        return group < 0 ? null : found.group(group);
    }

    static Token.Note note(Cursor body) {
        Fact fact = NO_DEVICE.in(body) ? Fact.Remark.NO_DEVICE : NO_PLUGIN.in(body) ? Fact.Remark.NO_PLUGIN : null;
        String listed = body.at("Kernel ") ? captured(KERNEL, body.text()) : null;
        if (listed != null) {
            fact = new Fact.ListedKernel(listed, body.at("Kernel '"));
        } else if (body.contains("requires XNACK")) {
            fact = Fact.Remark.NO_XNACK;
        } else if (body.at("Incompatible: ")) {
            Matcher pair = MISMATCH.matcher(body.text());
            fact = pair.find()
                    ? new Fact.ImageMismatch(pair.group(1), pair.group(2))
                    : new Fact.ImageMismatch(null, null);
        }
        return new Token.Note(CachedName.of(body), fact);
    }
}
