package org.offscope.app.ui.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import javafx.geometry.Point3D;
import javafx.scene.paint.Color;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The colours under the dichromacy matrices of Machado, Oliveira and Fernandes (2009). */
class PaletteTest {
    /** A CIE76 difference of about 2 is just noticeable. */
    private static final double PLAINLY_DIFFERENT = 15;

    private static final double[][][] VISIONS = {
        {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
        {{0.152, 1.053, -0.205}, {0.115, 0.786, 0.099}, {-0.004, -0.048, 1.052}},
        {{0.367, 0.861, -0.228}, {0.280, 0.673, 0.047}, {-0.012, 0.043, 0.969}},
        {{1.256, -0.077, -0.179}, {-0.078, 0.931, 0.148}, {0.005, 0.691, 0.304}}
    };
    private static final double[][] TO_XYZ = {{0.434, 0.376, 0.190}, {0.213, 0.715, 0.072}, {0.018, 0.109, 0.873}};

    /** Modes; directions and marks on values; threads; severities. */
    static Stream<List<Color>> groups() {
        return Stream.of(
                List.of(Palette.GREEN, Palette.ORANGE, Palette.TEAL, Palette.PURPLE),
                List.of(Palette.BLUE, Palette.PINK, Palette.ORANGE),
                List.of(Palette.GREEN, Palette.ORANGE, Palette.PURPLE, Palette.GREY),
                List.of(Palette.RED, Palette.OCHRE, Palette.GREY));
    }

    @ParameterizedTest
    @MethodSource("groups")
    void coloursThatShareAChartStayApartAndCarryWhiteText(List<Color> group) {
        for (Color one : group) {
            assertThat(1.05 / (times(TO_XYZ, linear(one))[1] + 0.05))
                    .as("contrast of %s", one)
                    .isGreaterThan(4.5);
            for (Color other : group.subList(0, group.indexOf(one))) {
                for (double[][] vision : VISIONS) {
                    assertThat(lab(one, vision).distance(lab(other, vision)))
                            .as("%s and %s", one, other)
                            .isGreaterThan(PLAINLY_DIFFERENT);
                }
            }
        }
    }

    private static Point3D lab(Color colour, double[][] vision) {
        double[] seen = Arrays.stream(times(vision, linear(colour)))
                .map(part -> Math.clamp(part, 0.0, 1.0))
                .toArray();
        double[] root = Arrays.stream(times(TO_XYZ, seen)).map(Math::cbrt).toArray();
        return new Point3D(116 * root[1] - 16, 500 * (root[0] - root[1]), 200 * (root[1] - root[2]));
    }

    private static double[] linear(Color colour) {
        return DoubleStream.of(colour.getRed(), colour.getGreen(), colour.getBlue())
                .map(part -> part <= 0.04045 ? part / 12.92 : Math.pow((part + 0.055) / 1.055, 2.4))
                .toArray();
    }

    private static double[] times(double[][] matrix, double[] vector) {
        return Arrays.stream(matrix)
                .mapToDouble(row -> row[0] * vector[0] + row[1] * vector[1] + row[2] * vector[2])
                .toArray();
    }
}
