package org.offscope.virtual.ptx;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.offscope.image.MalformedImageException;
import org.offscope.virtual.source.SourceLine;

/**
 * One PTX text.
 *
 * @param linkage of every name that the module declares
 * @param variables those it defines
 * @param dynamicShared the external shared arrays, which lie in a launch's dynamic shared memory unless defined
 * @param aliases other names of functions
 */
public record PtxModule(
        Map<String, Linkage> linkage,
        List<Variable> variables,
        List<Function> functions,
        Set<String> dynamicShared,
        Map<String, String> aliases) {
    /** Who sees a name. */
    public enum Linkage {
        PRIVATE,
        VISIBLE,
        WEAK,
        EXTERN
    }

    /** Parses a text. {@code lines} gives source lines by PTX line, where the text has lost its {@code .loc}s. */
    public static PtxModule parse(String text, Map<Integer, SourceLine> lines) throws MalformedImageException {
        return new ModuleParser(text, lines).parse();
    }
}
