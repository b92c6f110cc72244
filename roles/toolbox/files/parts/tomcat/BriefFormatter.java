package layercost;

import java.util.logging.Formatter;
import java.util.logging.LogRecord;

/** Logs each cause in two lines. A failed trial shows the end of the log, which whole stack traces would fill. */
public final class BriefFormatter extends Formatter {
    private static final int MOST_CAUSES = 10;

    @Override
    public String format(LogRecord entry) {
        StringBuilder text = new StringBuilder(entry.getLevel() + ": " + formatMessage(entry) + "\n");
        Throwable cause = entry.getThrown();
        for (int depth = 0; cause != null && depth < MOST_CAUSES; depth++, cause = cause.getCause()) {
            text.append("  ").append(cause).append('\n');
            if (cause.getStackTrace().length > 0) {
                text.append("    at ").append(cause.getStackTrace()[0]).append('\n');
            }
        }
        return text.toString();
    }
}
