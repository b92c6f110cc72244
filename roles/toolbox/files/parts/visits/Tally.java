package layercost.visits;

/**
 * Counts visits, with their latencies and their answered requests. A percentile is at most 1% too high.
 *
 * <p>Only the requests of whole visits count as answered. An overloaded server answers the cheap requests at the start
 * of many visits and never gets to their trades, which would make it look faster than it is.
 */
final class Tally {
    private static final double BUCKET_WIDTH = Math.log(1.01);

    private final int[] buckets;
    private long visits;
    private long wholeVisits;
    private long totalMicros;
    private long mostMicros;

    Tally(long timeoutMicros) {
        buckets = new int[bucket(timeoutMicros) + 1];
    }

    synchronized void add(long micros, boolean isWhole) {
        buckets[bucket(micros)]++;
        visits++;
        if (isWhole) {
            wholeVisits++;
        }
        totalMicros += micros;
        mostMicros = Math.max(mostMicros, micros);
    }

    synchronized long offered() {
        return visits * Visit.REQUESTS;
    }

    synchronized long answered() {
        return wholeVisits * Visit.REQUESTS;
    }

    synchronized long meanMicros() {
        return Math.round((double) totalMicros / visits);
    }

    synchronized long percentileMicros(int percent) {
        long seen = 0;
        int index = 0;
        while (100 * seen < percent * visits) {
            seen += buckets[index++];
        }
        return Math.min(Math.round(Math.exp(index * BUCKET_WIDTH)), mostMicros);
    }

    private static int bucket(long micros) {
        return (int) (Math.log(Math.max(micros, 1)) / BUCKET_WIDTH);
    }
}
