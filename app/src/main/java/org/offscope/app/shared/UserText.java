package org.offscope.app.shared;

/** How text from users' files is shown. */
public final class UserText {

    private UserText() {}

    /** A path or a name without its folders. */
    public static String fileName(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** Text from a user's file with its control characters replaced, so that it cannot steer a terminal. */
    public static String printable(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            safe.append(c == '\t' ? ' ' : Character.isISOControl(c) ? '\uFFFD' : c);
        }
        return safe.toString();
    }
}
