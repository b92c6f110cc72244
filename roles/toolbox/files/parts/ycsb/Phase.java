package layercost.ycsb;

import java.io.IOException;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.htrace.core.HTraceConfiguration;
import org.apache.htrace.core.Tracer;
import site.ycsb.DB;
import site.ycsb.DBException;
import site.ycsb.DBWrapper;
import site.ycsb.Workload;
import site.ycsb.measurements.Measurements;
import site.ycsb.measurements.exporter.TextMeasurementsExporter;

/** Threads that run YCSB's workload. The clock covers their operations and nothing else. */
final class Phase {
    private static final Tracer NO_TRACING = new Tracer.Builder("ycsb").conf(HTraceConfiguration.EMPTY).build();

    private final List<Thread> threads = new ArrayList<>();
    private final List<DB> databases = new ArrayList<>();
    private final Phaser gate = new Phaser(1);
    private final AtomicLong begun = new AtomicLong();
    private final AtomicLong finished = new AtomicLong();
    private final long operations;
    private final long allowedNanos;
    private long startNanos;
    private long elapsedNanos;

    /** It ends after `operations`, or if that is 0, after `seconds`. */
    Phase(Server server, Properties settings, long operations, long seconds) throws Exception {
        this.operations = operations;
        allowedNanos = TimeUnit.SECONDS.toNanos(seconds);
        forgetMeasurements();
        Workload workload = Settings.workload(settings);
        for (int count = Integer.parseInt(settings.getProperty("threadcount")); count > 0; count--) {
            DB timed = new DBWrapper(new Binding(server.records()), NO_TRACING);
            databases.add(timed);
            gate.register();
            threads.add(Thread.ofPlatform().start(() -> work(workload, timed)));
        }
    }

    /** YCSB keeps them in a singleton that has no reset, and the warm-up's must not count. */
    private static void forgetMeasurements() throws ReflectiveOperationException {
        Field singleton = Measurements.class.getDeclaredField("singleton");
        singleton.setAccessible(true);
        singleton.set(null, null);
    }

    private void work(Workload workload, DB db) {
        gate.arriveAndAwaitAdvance();
        long done = 0;
        while (operations > 0 ? begun.getAndIncrement() < operations : System.nanoTime() - startNanos < allowedNanos) {
            workload.doTransaction(db, null);
            done++;
        }
        finished.addAndGet(done);
    }

    void run() throws InterruptedException {
        startNanos = System.nanoTime();
        gate.arriveAndDeregister();
        for (Thread thread : threads) {
            thread.join();
        }
        elapsedNanos = System.nanoTime() - startNanos;
    }

    /** In the format of YCSB's own client. It closes standard output. */
    void report() throws DBException, IOException {
        for (DB db : databases) {
            db.cleanup();
        }
        try (var exporter = new TextMeasurementsExporter(System.out)) {
            exporter.write("OVERALL", "RunTime(ms)", elapsedNanos / 1e6);
            exporter.write("OVERALL", "Throughput(ops/sec)", finished.get() * 1e9 / elapsedNanos);
            Measurements.getMeasurements().exportMeasurements(exporter);
        }
    }
}
