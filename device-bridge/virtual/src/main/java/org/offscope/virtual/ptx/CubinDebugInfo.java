package org.offscope.virtual.ptx;

import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.offscope.image.MalformedImageException;
import org.offscope.image.dwarf.DebugInfo;
import org.offscope.image.dwarf.Die;
import org.offscope.image.ptx.PtxImage;
import org.offscope.virtual.Place;

/** A cubin's DWARF, joined to its PTX. */
record CubinDebugInfo(
        DebugInfo info, Map<String, List<Die>> bySymbol, Map<String, NavigableMap<Integer, Long>> addresses) {
    static CubinDebugInfo of(byte[] image) {
        DebugInfo info = DebugInfo.of(MemorySegment.ofArray(image));
        try {
            return new CubinDebugInfo(
                    info,
                    info.functions().collect(Collectors.groupingBy(Die::codeSymbol)),
                    info.bytes() == 0 ? Map.of() : PtxImage.addresses(image));
        } catch (MalformedImageException _) {
            return new CubinDebugInfo(info, Map.of(), Map.of());
        }
    }

    /** An instruction that became no machine code lies before the next that did. */
    OptionalLong addressOf(Place place) {
        NavigableMap<Integer, Long> byLine = addresses.getOrDefault(place.function(), Collections.emptyNavigableMap());
        Map.Entry<Integer, Long> address =
                Optional.ofNullable(byLine.ceilingEntry(place.ptxLine())).orElseGet(byLine::lastEntry);
        return address == null ? OptionalLong.empty() : OptionalLong.of(address.getValue());
    }
}
