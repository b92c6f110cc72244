package layercost.visits;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Sends visits to the stock-trading application at a rate that rises in steps, however slowly it answers.
 *
 * <p>It warms the application up, prints a line, and waits for a byte on standard input. It then sends the load, and
 * writes the file `report`. Its settings are the variables of the role bench_rising_load's scripts.
 */
public final class Visits {
    private static final long SECOND = 1_000_000_000;
    /** Enough to keep all replicas busy that the peak needs, so that each warms up as fast as a single one would. */
    private static final int WARM_UP_VISITORS = Math.clamp(number("PEAK_RATE") / 100, 32, 2000);
    private static final long WARM_UP_TIMEOUT = 120 * SECOND;
    /** A visit is late if it begins this share of the timeout after it was due. */
    private static final double LATE_SHARE = 0.05;

    private final Visit.Site site = site(Math.round(Double.parseDouble(System.getenv("PARAM_TIMEOUT")) * SECOND));
    private final long timeoutMicros = site.timeoutNanos() / 1000;
    private final int steps = number("STEPS");
    private final int intervalSeconds = number("INTERVAL");
    private final int intervalsInStep = number("STEP_DURATION") / intervalSeconds;
    private final WarmUp warmUp = new WarmUp();
    private final List<Tally> intervals = new ArrayList<>();
    private final Tally total = new Tally(timeoutMicros);
    /** For each server's name, the microseconds from the start of the load until its first answer. */
    private final Map<String, Long> firstAnswers = new ConcurrentHashMap<>();
    private final AtomicLong late = new AtomicLong();
    private final AtomicLong spoilt = new AtomicLong();
    private long visits;
    private long start;

    public static void main(String[] arguments) throws IOException {
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {
            System.err.println("The load generator failed: " + error);
            Runtime.getRuntime().halt(1);
        });
        Visits load = new Visits();
        load.warmUp.run(site(WARM_UP_TIMEOUT), WARM_UP_VISITORS, number("WARM_UP"));
        System.out.println("warm");
        System.in.read();
        load.send();
        Files.writeString(Path.of("report"), load.report());
    }

    /** Begins each visit when it is due, evenly spaced, and returns once all have ended. */
    private void send() {
        for (int index = 0; index < steps * intervalsInStep; index++) {
            intervals.add(new Tally(timeoutMicros));
        }
        try (ExecutorService visitors = Executors.newVirtualThreadPerTaskExecutor()) {
            mark("work_began");
            start = System.nanoTime();
            for (int index = 0; index < intervals.size(); index++) {
                Tally interval = intervals.get(index);
                long count = Math.round(rate(index / intervalsInStep) * intervalSeconds / Visit.REQUESTS);
                for (long place = 0; place < count; place++) {
                    long due = start + intervalSeconds * (index * SECOND + place * SECOND / count);
                    long seed = visits++ * 0x9E3779B97F4A7C15L;
                    sleepUntil(due);
                    visitors.execute(() -> visit(due, seed, interval));
                }
            }
            sleepUntil(start + intervals.size() * intervalSeconds * SECOND);
            mark("work_ended");
        }
    }

    /** The requests per second of a step, whose number starts at 0. */
    private double rate(int step) {
        return number("RATE") + (double) (number("PEAK_RATE") - number("RATE")) * step / (steps - 1);
    }

    private void visit(long due, long seed, Tally interval) {
        if (System.nanoTime() - due > LATE_SHARE * site.timeoutNanos()) {
            late.incrementAndGet();
        }
        Visit visit = new Visit(site, due, seed);
        visit.run();
        boolean isWhole = visit.answered == Visit.REQUESTS;
        long micros = isWhole ? (visit.lastAnswer - due) / 1000 : timeoutMicros;
        interval.add(micros, isWhole);
        total.add(micros, isWhole);
        if (visit.server != null) {
            firstAnswers.merge(visit.server, (visit.firstAnswer - start) / 1000, Math::min);
        }
        if (visit.wrongAnswer != null && spoilt.getAndAdd(Visit.REQUESTS) == 0) {
            System.err.println("The first wrong answer: " + visit.wrongAnswer);
        }
    }

    private String report() {
        StringBuilder text = new StringBuilder("layercost-visits 1 (visits at a rising rate)\n");
        text.append("each interval: %d s\nintervals: %d\n".formatted(intervalSeconds, intervals.size()));
        for (int index = 0; index < intervals.size(); index++) {
            Tally one = intervals.get(index);
            text.append("interval %d: step %d, offered %d, answered %d, mean %d us, p95 %d us\n".formatted(
                    index + 1, index / intervalsInStep + 1, one.offered(), one.answered(), one.meanMicros(), one.percentileMicros(95)));
        }
        firstAnswers.values().forEach(micros -> text.append("a server's first answer: %d us\n".formatted(micros)));
        return text + """
                servers not warm: %d
                visits: %d
                visits begun late: %d
                offered: %d
                answered: %d
                spoilt by wrong answers: %d
                latency_mean: %d us
                latency_p50: %d us
                latency_p95: %d us
                end of layercost-visits
                """.formatted(warmUp.coldServers(), visits, late.get(), total.offered(), total.answered(), spoilt.get(),
                total.meanMicros(), total.percentileMicros(50), total.percentileMicros(95));
    }

    private static void sleepUntil(long moment) {
        while (moment - System.nanoTime() > 0) {
            LockSupport.parkNanos(moment - System.nanoTime());
        }
    }

    private static void mark(String name) {
        Instant now = Instant.now();
        // Formatting a text takes many milliseconds the first time.
        System.err.println("@" + name + " " + now.getEpochSecond() + "." + Long.toString(SECOND + now.getNano()).substring(1));
    }

    private static Visit.Site site(long timeoutNanos) {
        InetSocketAddress address = new InetSocketAddress(System.getenv("LAYERCOST_SERVER"), number("PORT"));
        return new Visit.Site(address, System.getenv("LAYERCOST_PASSWORD"), number("ACCOUNTS"), number("STOCKS"), timeoutNanos);
    }

    private static int number(String parameter) {
        return Integer.parseInt(System.getenv("PARAM_" + parameter));
    }
}
