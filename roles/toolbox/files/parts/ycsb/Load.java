package layercost.ycsb;

import com.mongodb.client.MongoCollection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.bson.Document;
import site.ycsb.ByteIterator;
import site.ycsb.Status;
import site.ycsb.Workload;

/** Inserts the records of YCSB's load phase in batches, and counts them afterwards. */
public final class Load extends Binding {
    private static final int BATCH = 1000;

    private final List<Document> batch = new ArrayList<>();

    private Load(MongoCollection<Document> records) {
        super(records);
    }

    @Override
    public Status insert(String table, String key, Map<String, ByteIterator> values) {
        batch.add(document(values).append("_id", key));
        return Status.BATCHED_OK;
    }

    public static void main(String[] arguments) throws Exception {
        Properties settings = Settings.of(arguments);
        long wanted = Long.parseLong(settings.getProperty("recordcount"));
        Workload workload = Settings.workload(settings);
        try (var server = new Server(settings)) {
            var load = new Load(server.records());
            for (long made = 1; made <= wanted; made++) {
                workload.doInsert(load, null);
                if (made % BATCH == 0 || made == wanted) {
                    server.records().insertMany(load.batch);
                    load.batch.clear();
                }
            }
            long found = server.records().countDocuments();
            if (found != wanted) {
                throw new IllegalStateException("MongoDB holds " + found + " records, not " + wanted);
            }
        }
    }
}
