package layercost.visits;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Keeps the servers at full load until their JIT compilers have come to rest.
 *
 * <p>No fixed time would do. A CPU limit slows the compiler too, and until it is done, a server manages a fraction of
 * its later rate. So each server tells how long it has compiled, and is warm after a period in which that barely grew.
 */
final class WarmUp {
    private static final long SECOND = 1_000_000_000;
    /** A period has at least this length and this many visits. The visits make it longer on a slow server. */
    private static final long PERIOD_NANOS = 10 * SECOND;
    private static final int PERIOD_VISITS = 2000;
    private static final long MOST_COMPILE_MILLIS = 500;

    /** One server's current period. */
    private static final class Server {
        long periodStart;
        long compileMillisAtStart;
        int visits;
        boolean isWarm;

        Server(Visit first) {
            beginPeriod(first);
        }

        void add(Visit visit) {
            visits++;
            if (visits >= PERIOD_VISITS && visit.firstAnswer - periodStart >= PERIOD_NANOS) {
                isWarm |= visit.compileMillis - compileMillisAtStart <= MOST_COMPILE_MILLIS;
                beginPeriod(visit);
            }
        }

        private void beginPeriod(Visit visit) {
            periodStart = visit.firstAnswer;
            compileMillisAtStart = visit.compileMillis;
            visits = 0;
        }
    }

    private final Map<String, Server> servers = new HashMap<>();

    /** Makes visits without a pause. Each visitor makes one at least, which shows that the application works. */
    void run(Visit.Site site, int visitorCount, long mostSeconds) {
        long end = System.nanoTime() + mostSeconds * SECOND;
        try (ExecutorService visitors = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int visitor = 0; visitor < visitorCount; visitor++) {
                visitors.execute(() -> {
                    do {
                        add(wholeVisit(site));
                    } while (end - System.nanoTime() > 0 && coldServers() > 0);
                });
            }
        }
    }

    /** The number of servers that have answered, and are not yet warm. */
    synchronized long coldServers() {
        return servers.values().stream().filter(server -> !server.isWarm).count();
    }

    private synchronized void add(Visit visit) {
        servers.computeIfAbsent(visit.server, name -> new Server(visit)).add(visit);
    }

    private static Visit wholeVisit(Visit.Site site) {
        Visit visit = new Visit(site, System.nanoTime(), ThreadLocalRandom.current().nextLong());
        visit.run();
        if (visit.answered < Visit.REQUESTS) {
            String cause = visit.wrongAnswer == null ? "no answer" : visit.wrongAnswer;
            throw new IllegalStateException("a visit of the warm-up got " + cause + " from " + site.address());
        }
        return visit;
    }
}
