package org.offscope.app.ui.values;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.offscope.live.ValueType;

class TypeGuessTest {
    @ParameterizedTest
    @CsvSource({
        "F64, 0 1 2 3",
        "F64, 0.1 -2.7 NaN 3e20",
        "F64, 0 0",
        "F32, 0 1 2 3",
        "F32, 1 1",
        "F32, 0.1 NaN 7",
        "I32, 0 1 4 9",
        "I32, -5 3 2",
        "I64, 4",
        "I64, -1 7 100000",
        "U8, 1 2 3"
    })
    void ordinaryArraysAreRecognised(ValueType type, String values) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (String value : values.split(" ", -1)) {
            bytes.write(type.encode(value));
        }

        assertThat(TypeGuess.of(bytes.size(), bytes.toByteArray())).isEqualTo(type);
    }
}
