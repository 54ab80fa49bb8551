package org.offscope.image.ptx;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.offscope.image.MalformedImageException;
import org.offscope.image.dwarf.FileLine;

/**
 * One PTX text.
 *
 * @param target such as {@code sm_80}; empty if the text names none
 * @param linkage of every name that the module declares
 * @param variables those it defines
 * @param dynamicShared the external shared arrays, which lie in a launch's dynamic shared memory unless defined
 * @param aliases other names of functions
 */
public record PtxModule(
        String target,
        Map<String, Linkage> linkage,
        List<Declaration> variables,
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
    public static PtxModule parse(String text, Map<Integer, FileLine> lines) throws MalformedImageException {
        return new ModuleParser(text, lines, true).parse();
    }

    /** Parses only the declarations, so that functions have empty bodies. It accepts what cannot be run. */
    public static PtxModule outline(String text) throws MalformedImageException {
        return new ModuleParser(text, Map.of(), false).parse();
    }

    /** Whether the first thing after any comments is a version and a target. */
    public static boolean startsIn(String text) throws MalformedImageException {
        Tokens tokens = new Tokens(text);
        return tokens.accept(".version")
                && !tokens.peek().isEmpty()
                && !tokens.next().isEmpty()
                && tokens.accept(".target");
    }
}
