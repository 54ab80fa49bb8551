package org.offscope.app.ui.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LineNotesTest {
    @Test
    void aValueStandsOnTheLastLineOfItsFunctionThatNamesIt() {
        List<String> lines =
                List.of("int n, k;", "}", "void f(int n, double *p) {", "  int i = n; // k", "  p[i] = s.n;", "  n++;");

        assertThat(LineNotes.valuesOf(lines, new Stop("f.c", 5, Map.of("n", "8", "i", "3", "k", "1", "p", "0xd0"))))
                .isEqualTo(Map.of(4, "n = 8", 5, "i = 3"));
    }

    @ParameterizedTest
    @CsvSource({"0, x", "4, f", "7, f->u[i + 1]", "9, i", "14, f->u[i + 1]", "2, ''"})
    void thePointerMeansTheExpressionUpToIt(int column, String expression) {
        assertThat(SourceText.expressionAt("x = f->u[i + 1].re;", column).orElse(""))
                .isEqualTo(expression);
    }
}
