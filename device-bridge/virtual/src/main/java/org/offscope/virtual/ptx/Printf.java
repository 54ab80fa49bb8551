package org.offscope.virtual.ptx;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.offscope.image.ptx.Type;
import org.offscope.virtual.exec.Accesses;
import org.offscope.virtual.exec.Wave;

/** One call of C's {@code printf}, whose digits Java's formatter does not reproduce. A character is one byte. */
final class Printf {
    private static final Pattern CONVERSION = Pattern.compile(
            "%([-+ #0]*)(\\*|\\d{1,9})?(?:\\.(\\*|\\d{0,9}))?(hh|h|ll|l|z|j|t|L)?([diouxXcspfFeEgGaA%])");
    private static final int WIDEST = 4096;
    private static final int UNSTATED = -1;

    private final Wave wave;
    private final int lane;
    private long nextArgument;
    private int argumentsUsed;

    /** The arguments lie one after another, each aligned to its size. */
    Printf(Wave wave, int lane, long arguments) {
        this.wave = wave;
        this.lane = lane;
        this.nextArgument = arguments;
    }

    String string(long address) {
        return string(address, UNSTATED);
    }

    private String string(long address, int most) {
        if (address == 0) {
            return "(null)";
        }
        StringBuilder text = new StringBuilder();
        while (text.length() != most && Accesses.loadOne(wave, lane, address + text.length(), 1) != 0) {
            text.append((char) (Accesses.loadOne(wave, lane, address + text.length(), 1) & 0xff));
        }
        return text.toString();
    }

    String format(long format) {
        return CONVERSION.matcher(string(format)).replaceAll(found -> Matcher.quoteReplacement(convert(found)));
    }

    int argumentsUsed() {
        return argumentsUsed;
    }

    private long argument(int size) {
        long address = (nextArgument + size - 1) & -size;
        nextArgument = address + size;
        argumentsUsed++;
        return Accesses.loadOne(wave, lane, address, size);
    }

    private int amount(String written) {
        return Math.clamp(
                written.equals("*") ? argument(Integer.BYTES) : Long.parseLong("0" + written), -WIDEST, WIDEST);
    }

    private String convert(MatchResult found) {
        String flags = found.group(1);
        int width = found.group(2) == null ? 0 : amount(found.group(2));
        int precision = found.group(3) == null ? UNSTATED : Math.max(amount(found.group(3)), UNSTATED);
        char letter = found.group(5).charAt(0);
        Field field = switch (Character.toLowerCase(letter)) {
            case '%' -> new Field("", "%", false);
            case 'c' -> new Field("", String.valueOf((char) (argument(Integer.BYTES) & 0xff)), false);
            case 's' -> new Field("", string(argument(Long.BYTES), precision), false);
            case 'p' -> new Field("0x", Long.toHexString(argument(Long.BYTES)), true);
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
        Type type = switch (length) {
            case "hh" -> Type.S8;
            case "h" -> Type.S16;
            case "" -> Type.S32;
            default -> Type.S64;
        };
        long bits = argument(Math.max(type.bytes(), Integer.BYTES));
        long value = signed ? type.extend(bits) : type.truncate(bits);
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
        long bits = argument(Long.BYTES);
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
