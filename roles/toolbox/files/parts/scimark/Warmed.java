package layercost.scimark;

import java.io.OutputStream;
import java.io.PrintStream;
import java.math.BigDecimal;

import jnt.scimark2.commandline;

/** Runs SciMark twice in one JVM, and prints only the second run. By then the JIT has compiled every kernel. */
public final class Warmed {
    public static void main(String[] arguments) {
        PrintStream output = System.out;
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        commandline.main(arguments);
        System.setOut(output);
        System.err.println("@work_began " + BigDecimal.valueOf(System.currentTimeMillis(), 3));
        commandline.main(arguments);
    }
}
