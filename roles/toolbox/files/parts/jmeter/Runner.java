package layercost;

import java.io.File;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.apache.jmeter.JMeter;
import org.apache.jmeter.engine.StandardJMeterEngine;
import org.apache.jmeter.reporters.ResultCollector;
import org.apache.jmeter.save.SaveService;
import org.apache.jmeter.services.FileServer;
import org.apache.jmeter.util.JMeterUtils;
import org.apache.jorphan.collections.HashTree;
import org.apache.jorphan.collections.SearchByClass;

/**
 * Runs a test plan to warm up, says so on standard output, waits for a byte on standard input, and runs it again
 * into results.csv. A second JMeter would spend the measured time loading and compiling its own classes.
 *
 * <p>Arguments: the plan, the seconds of warm-up, the seconds to measure (0: until the plan ends), and NAME=VALUE
 * for each property.
 */
public final class Runner {
    private static final String HOME = "/opt/jmeter";
    // Each thread of a burst leaves a port in TIME_WAIT, and the measured burst needs those ports.
    private static final int MOST_THREADS_IN_A_WARM_UP_BURST = 200;
    // The plan's own timer must not end it before the recorder does.
    private static final int SPARE_SECONDS = 600;

    public static void main(String[] args) {
        PrintStream progress = System.out;
        System.setOut(System.err);
        try {
            File plan = new File(args[0]).getAbsoluteFile();
            int warmUp = Integer.parseInt(args[1]);
            int duration = Integer.parseInt(args[2]);
            configure(plan, args);
            int threads = Integer.parseInt(JMeterUtils.getProperty("THREADS"));

            load(plan);
            if (duration == 0) {
                repeatBursts(plan, Math.min(threads, MOST_THREADS_IN_A_WARM_UP_BURST), warmUp);
            } else if (warmUp > 0) {
                run(plan, threads, warmUp, "/dev/null");
            }
            progress.println("warm");
            System.in.read();
            run(plan, threads, duration, "partial.csv");
            Files.move(Path.of("partial.csv"), Path.of("results.csv"));
        } catch (IllegalStateException | IllegalArgumentException refusal) {
            System.err.println(refusal.getMessage());
            System.exit(1);
        } catch (Throwable error) {
            error.printStackTrace();
            System.exit(1);
        }
        System.exit(0);
    }

    private static void configure(File plan, String[] args) {
        System.setProperty(JMeter.JMETER_NON_GUI, "true");
        JMeterUtils.setJMeterHome(HOME);
        JMeterUtils.loadJMeterProperties(HOME + "/bin/jmeter.properties");
        JMeterUtils.setLocale(Locale.ENGLISH);
        FileServer.getFileServer().setBaseForScript(plan);
        for (int i = 3; i < args.length; i++) {
            String[] pair = args[i].split("=", 2);
            JMeterUtils.setProperty(pair[0], pair[1]);
        }
        JMeterUtils.setProperty("PASSWORD", System.getenv().getOrDefault("LAYERCOST_PASSWORD", ""));
    }

    private static void repeatBursts(File plan, int threads, int seconds) throws Exception {
        long end = System.nanoTime() + seconds * 1_000_000_000L;
        while (System.nanoTime() < end) {
            run(plan, threads, 0, "/dev/null");
        }
    }

    private static void run(File plan, int threads, int seconds, String log) throws Exception {
        JMeterUtils.setProperty("THREADS", String.valueOf(threads));
        JMeterUtils.setProperty("DURATION", String.valueOf(seconds + SPARE_SECONDS));
        StandardJMeterEngine engine = new StandardJMeterEngine();
        HashTree tree = load(plan);
        try (Recorder recorder = new Recorder(Path.of(log), threads, seconds, engine::askThreadsToStop)) {
            tree.add(tree.getArray()[0], recorder);
            engine.configure(tree);
            engine.run();
            recorder.requireFullLoad();
        }
    }

    /** Without what is disabled, and without the plan's own listeners, which would write to the disk under test. */
    private static HashTree load(File plan) throws Exception {
        HashTree tree = SaveService.loadTree(plan);
        SearchByClass<ResultCollector> listeners = new SearchByClass<>(ResultCollector.class);
        tree.traverse(listeners);
        listeners.getSearchResults().forEach(listener -> listener.setEnabled(false));
        return JMeter.convertSubTree(tree, false);
    }
}
