package org.offscope.virtual.exec;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One call of C's {@code printf}, whose digits Java's formatter does not reproduce. A character is one byte. */
public final class Printf {
    private static final Pattern CONVERSION = Pattern.compile(
            "%([-+ #0]*)(\\*|\\d{1,9})?(?:\\.(\\*|\\d{0,9}))?(hh|h|ll|l|z|j|t|L)?([diouxXcspfFeEgGaA%])");
    private static final int WIDEST = 4096;
    private static final int UNSTATED = -1;

    /** What follows the format, one after another. */
    public interface Arguments {
        long number(int bytes);

        /** With at most so many characters, unless that is negative. */
        String string(int most);
    }

    private final Arguments arguments;

    private Printf(Arguments arguments) {
        this.arguments = arguments;
    }

    public static String format(String format, Arguments arguments) {
        Printf call = new Printf(arguments);
        return CONVERSION.matcher(format).replaceAll(found -> Matcher.quoteReplacement(call.convert(found)));
    }

    private int amount(String written) {
        return Math.clamp(
                written.equals("*") ? (int) arguments.number(Integer.BYTES) : Long.parseLong("0" + written),
                -WIDEST,
                WIDEST);
    }

    private String convert(MatchResult found) {
        String flags = found.group(1);
        int width = found.group(2) == null ? 0 : amount(found.group(2));
        int precision = found.group(3) == null ? UNSTATED : Math.max(amount(found.group(3)), UNSTATED);
        char letter = found.group(5).charAt(0);
        Field field = switch (Character.toLowerCase(letter)) {
            case '%' -> new Field("", "%", false);
            case 'c' -> new Field("", String.valueOf((char) (arguments.number(Integer.BYTES) & 0xff)), false);
            case 's' -> new Field("", arguments.string(precision), false);
            case 'p' -> new Field("0x", Long.toHexString(arguments.number(Long.BYTES)), true);
            case 'f', 'e', 'g', 'a' -> real(Character.toLowerCase(letter), flags, precision);
            default ->
                whole(Character.toLowerCase(letter), flags, precision, found.group(4) == null ? "" : found.group(4));
        };
        String text = field.padded(flags, width);
        return Character.isUpperCase(letter) ? text.toUpperCase(Locale.ROOT) : text;
    }

    private record Field(String prefix, String body, boolean takesZeros) {
        String padded(String flags, int width) {
            int missing = Math.max(Math.abs(width) - prefix.length() - body.length(), 0);
            if (flags.contains("-") || width < 0) {
                return prefix + body + " ".repeat(missing);
            }
            return takesZeros && flags.contains("0")
                    ? prefix + "0".repeat(missing) + body
                    : " ".repeat(missing) + prefix + body;
        }
    }

    private static String sign(boolean negative, String flags) {
        if (negative || flags.contains("+")) {
            return negative ? "-" : "+";
        }
        return flags.contains(" ") ? " " : "";
    }

    private Field whole(char letter, String flags, int precision, String length) {
        boolean signed = letter == 'd' || letter == 'i';
        int bytes = switch (length) {
            case "hh" -> Byte.BYTES;
            case "h" -> Short.BYTES;
            case "" -> Integer.BYTES;
            default -> Long.BYTES;
        };
        int unused = Long.SIZE - bytes * Byte.SIZE;
        long bits = arguments.number(Math.max(bytes, Integer.BYTES)) << unused;
        long value = signed ? bits >> unused : bits >>> unused;
        int radix = switch (letter) {
            case 'x' -> 16;
            case 'o' -> 8;
            default -> 10;
        };
        String digits =
                value == 0 && precision == 0 ? "" : Long.toUnsignedString(signed && value < 0 ? -value : value, radix);
        digits = "0".repeat(Math.max(precision - digits.length(), 0)) + digits;
        String prefix = signed ? sign(value < 0, flags) : "";
        if (flags.contains("#") && radix == 16 && value != 0) {
            prefix = "0x";
        } else if (flags.contains("#") && radix == 8 && !digits.startsWith("0")) {
            prefix = "0";
        }
        return new Field(prefix, digits, precision == UNSTATED);
    }

    private Field real(char letter, String flags, int precision) {
        long bits = arguments.number(Long.BYTES);
        double magnitude = Math.abs(Double.longBitsToDouble(bits));
        String sign = sign(bits < 0, flags);
        if (!Double.isFinite(magnitude)) {
            return new Field(sign, Double.isNaN(magnitude) ? "nan" : "inf", false);
        }
        if (letter == 'a') {
            String hex = precision > 0
                    ? ("%." + precision + "a").formatted(magnitude)
                    : Double.toHexString(magnitude).replace(".0p", "p");
            return new Field(sign + "0x", hex.substring(2).replaceFirst("p(\\d)", "p+$1"), true);
        }
        BigDecimal exact = new BigDecimal(magnitude);
        int digits = precision == UNSTATED ? 6 : precision;
        boolean keepsPoint = flags.contains("#");
        String body = switch (letter) {
            case 'f' -> fixed(exact, digits);
            case 'e' -> scientific(exact, digits);
            default -> shortest(exact, Math.max(digits, 1), keepsPoint);
        };
        return new Field(sign, keepsPoint && !body.contains(".") ? body.replaceFirst("^\\d+", "$0.") : body, true);
    }

    private static String fixed(BigDecimal value, int decimals) {
        return value.setScale(decimals, RoundingMode.HALF_EVEN).toPlainString();
    }

    private static int exponent(BigDecimal value, int significant) {
        BigDecimal rounded = value.round(new MathContext(significant, RoundingMode.HALF_EVEN));
        return rounded.precision() - rounded.scale() - 1;
    }

    private static String scientific(BigDecimal value, int decimals) {
        int exponent = exponent(value, decimals + 1);
        return fixed(value.movePointLeft(exponent), decimals) + String.format(Locale.ROOT, "e%+03d", exponent);
    }

    private static String shortest(BigDecimal value, int significant, boolean keepsZeros) {
        int exponent = exponent(value, significant);
        String text = exponent < -4 || exponent >= significant
                ? scientific(value, significant - 1)
                : fixed(value, significant - 1 - exponent);
        return keepsZeros || !text.contains(".") ? text : text.replaceFirst("\\.?0*(e.*)?$", "$1");
    }
}
