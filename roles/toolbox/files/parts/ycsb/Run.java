package layercost.ycsb;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.mongodb.client.model.Sorts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Properties;
import java.util.zip.CRC32;

/**
 * Connects, warms up, writes "warm" to the file of the property `events`, waits for a line of input, and measures.
 *
 * <p>YCSB's own client would start cold, and count connecting and cleaning up as part of the run.
 */
public final class Run {
    private Run() {}

    public static void main(String[] arguments) throws Exception {
        // Fewer threads must not go on to a result.
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {
            synchronized (Run.class) {
                System.err.println("ycsb: " + error);
                Runtime.getRuntime().halt(1);
            }
        });
        Properties settings = Settings.of(arguments);
        try (var server = new Server(settings)) {
            describe(server);
            new Phase(server, settings, 0, whole(settings, "warmuptime")).run();
            var measured = new Phase(server, settings, whole(settings, "operationcount"), whole(settings, "maxexecutiontime"));
            Files.writeString(Path.of(settings.getProperty("events")), "warm\n", StandardOpenOption.WRITE);
            if (System.in.read() < 0) {
                throw new IllegalStateException("the input ended before the signal to measure");
            }
            measured.run();
            measured.report();
        }
    }

    /** Shows in the log that trials start from the same data. */
    private static void describe(Server server) {
        var records = server.records();
        var checksum = new CRC32();
        records.find().sort(Sorts.ascending("_id")).limit(100).forEach(found -> checksum.update(found.toJson().getBytes(UTF_8)));
        System.err.println("Records: " + records.estimatedDocumentCount() + ". Checksum of the first 100: " + checksum.getValue());
    }

    private static long whole(Properties settings, String name) {
        return Long.parseLong(settings.getProperty(name));
    }
}
