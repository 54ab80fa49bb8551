package org.offscope.image.ptx;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.offscope.image.MalformedImageException;
import org.offscope.image.dwarf.FileLine;
import org.offscope.image.io.Limits;
import org.offscope.image.ptx.DeclarationParser.Declared;
import org.offscope.image.ptx.PtxModule.Linkage;

/** Reads the directives and function bodies of one PTX text. */
final class ModuleParser {
    private static final int DEEPEST_SCOPE = 256;
    private static final Pattern FILE = Pattern.compile("\\.file\\s+(\\d{1,9})\\s+\"([^\"\\n]*)\"");

    private final Tokens tokens;
    private final OperandParser operands;
    private final DeclarationParser declarations;
    private final Map<Integer, FileLine> lines;
    private final Map<Integer, String> files = new HashMap<>();
    private final Map<String, Linkage> linkage = new HashMap<>();
    private final List<Declaration> variables = new ArrayList<>();
    private final List<Function> functions = new ArrayList<>();
    private final Set<String> dynamicShared = new HashSet<>();
    private final Map<String, String> aliases = new HashMap<>();
    private final boolean toRun;
    private String target = "";
    private @Nullable FileLine location;

    /** Unless the module is {@code toRun}, function bodies and unknown directives are skipped. */
    ModuleParser(String text, Map<Integer, FileLine> lines, boolean toRun) {
        this.toRun = toRun;
        this.tokens = new Tokens(text);
        this.operands = new OperandParser(tokens);
        this.declarations = new DeclarationParser(tokens, operands);
        this.lines = lines;
        // Clang names its files after the code that refers to them, so they are looked for first.
        for (Matcher file = FILE.matcher(text); toRun && file.find(); ) {
            files.put(Integer.parseInt(file.group(1)), file.group(2));
        }
    }

    PtxModule parse() throws MalformedImageException {
        while (!tokens.peek().isEmpty()) {
            directive(linkageWord());
        }
        for (Declaration declaration : declarations.all) {
            if (toRun && declaration.size() > Limits.IMAGE_BYTES) {
                throw new MalformedImageException(declaration.name() + " is larger than 1 GiB");
            }
        }
        return new PtxModule(target, linkage, variables, functions, dynamicShared, aliases);
    }

    private Linkage linkageWord() {
        if (tokens.accept(".weak") || tokens.accept(".common")) {
            return Linkage.WEAK;
        }
        if (tokens.accept(".extern")) {
            return Linkage.EXTERN;
        }
        return tokens.accept(".visible") ? Linkage.VISIBLE : Linkage.PRIVATE;
    }

    private void directive(Linkage seen) throws MalformedImageException {
        if (declarations.isAtDeclaration()) {
            for (Declared declared : declarations.statement()) {
                moduleVariable(declared.variable(), seen);
            }
            return;
        }
        int line = tokens.line();
        String word = tokens.next();
        switch (word) {
            case ".version" -> tokens.next();
            case ".target" -> {
                target = tokens.next();
                while (tokens.accept(",")) {
                    tokens.next();
                }
            }
            case ".file", ".loc" -> tokens.skipLine(line);
            case ".address_size" -> {
                if (operands.count() != Long.SIZE && toRun) {
                    throw tokens.error("only 64-bit addresses are supported");
                }
            }
            case ".section" -> {
                while (!tokens.peek().equals("{")) {
                    tokens.next();
                }
                tokens.skipBraces();
            }
            case ".pragma" -> tokens.skipPast(";");
            case ".alias" -> alias();
            case ".entry", ".func" -> function(word.equals(".entry"), seen);
            case ";" -> {}
            default -> {
                if (toRun) {
                    throw tokens.error("'" + word + "' is not a directive");
                }
            }
        }
    }

    private void moduleVariable(Declaration variable, Linkage seen) {
        if (seen != Linkage.EXTERN) {
            linkage.put(variable.name(), seen);
            variables.add(variable);
        } else if (variable.space() == Declaration.Space.SHARED) {
            dynamicShared.add(variable.name());
        }
    }

    private void alias() throws MalformedImageException {
        String name = tokens.next();
        tokens.expect(",");
        aliases.put(name, tokens.next());
        tokens.expect(";");
    }

    private void function(boolean kernel, Linkage seen) throws MalformedImageException {
        while (tokens.peek().startsWith(".")) {
            if (tokens.next().equals(".attribute")) {
                tokens.skipParentheses();
            }
        }
        List<Declaration> results = declarations.parameters();
        String name = tokens.next();
        List<Declaration> parameters = declarations.parameters();
        int maxThreads = 0;
        while (!tokens.peek().equals("{")) {
            String word = tokens.next();
            switch (word) {
                case ";" -> {
                    linkage.putIfAbsent(name, seen);
                    return;
                }
                case ".maxntid", ".reqntid" -> maxThreads = product();
                case ".pragma" -> tokens.skipPast(";");
                default -> {}
            }
        }
        Scope scope = new Scope(null);
        results.forEach(result -> scope.variables.put(result.name(), result));
        parameters.forEach(parameter -> scope.variables.put(parameter.name(), parameter));
        Function function =
                new Function(name, kernel, results, parameters, maxThreads, new ArrayList<>(), new ArrayList<>());
        location = null;
        if (toRun) {
            tokens.next();
            block(function, scope, 0);
        } else {
            tokens.skipBraces();
        }
        linkage.put(name, seen);
        functions.add(function);
    }

    private int product() throws MalformedImageException {
        int product = operands.count();
        while (tokens.accept(",")) {
            product *= operands.count();
        }
        return product;
    }

    private void block(Function function, Scope scope, int depth) throws MalformedImageException {
        if (depth > DEEPEST_SCOPE) {
            throw tokens.error("braces are nested more than " + DEEPEST_SCOPE + " deep");
        }
        while (!tokens.accept("}")) {
            int line = tokens.line();
            if (tokens.accept("{")) {
                block(function, new Scope(scope), depth + 1);
            } else if (declarations.isAtDeclaration()) {
                declare(function, scope);
            } else if (tokens.accept(".loc")) {
                String file = files.get(operands.count());
                int number = operands.count();
                location = file == null || number == 0 ? null : new FileLine(file, number, 0);
                tokens.skipLine(line);
            } else if (tokens.accept(".file")) {
                tokens.skipLine(line);
            } else if (tokens.peek().startsWith(".") || tokens.peek().equals(";")) {
                tokens.skipPast(";"); // Pragmas, prototypes and lists of call targets are for the optimiser.
            } else {
                labelOrInstruction(function.body(), scope);
            }
        }
    }

    private void declare(Function function, Scope scope) throws MalformedImageException {
        for (Declared declared : declarations.statement()) {
            Declaration variable = declared.variable();
            (declared.numbered() ? scope.numbered : scope.variables).put(variable.name(), variable);
            if (variable.space() != Declaration.Space.REG && variable.space() != Declaration.Space.PARAM) {
                function.variables().add(variable);
            }
        }
    }

    private void labelOrInstruction(List<Instruction> body, Scope scope) throws MalformedImageException {
        int start = tokens.position();
        int line = tokens.line();
        Operand guard = tokens.accept("@") ? operands.operand() : null;
        String word = tokens.next();
        if (tokens.accept(":")) {
            scope.labels.put(word, body.size());
            if (tokens.accept(".branchtargets")) {
                scope.branchTargets.put(word, operands.until(";"));
            }
            return;
        }
        StringBuilder opcode = new StringBuilder(word);
        while (tokens.peek().startsWith(".")) {
            opcode.append(tokens.next());
        }
        List<Operand> all = operands.until(";");
        FileLine source = location != null ? location : lines.get(line);
        body.add(new Instruction(guard, opcode.toString(), all, scope, tokens.since(start), line, source));
        tokens.expect(";");
    }
}
