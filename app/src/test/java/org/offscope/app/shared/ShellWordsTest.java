package org.offscope.app.shared;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class ShellWordsTest {
    @Test
    void quotesAndBackslashesWorkAsInAShellAndNothingIsExpanded() {
        assertThat(ShellWords.split(" -n 4  'a b'\"c \\\"d\\\"\" e\\ f '' $HOME *"))
                .containsExactly("-n", "4", "a bc \"d\"", "e f", "", "$HOME", "*");
    }

    @Test
    void anOpenQuoteIsNamed() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ShellWords.split("a 'b"))
                .withMessageContaining("left open");
    }

    @Property(seed = "6", tries = 200)
    void joinedWordsSplitIntoThemselves(
            @ForAll List<@StringLength(max = 6) @Chars({'a', ' ', '\'', '"', '\\', '$', '\n'}) String> words) {
        assertThat(ShellWords.split(ShellWords.join(words))).isEqualTo(words);
    }
}
