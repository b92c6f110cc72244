package layercost.ycsb;

import static com.mongodb.client.model.Filters.eq;

import com.mongodb.MongoException;
import com.mongodb.MongoServerException;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Projections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Vector;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.bson.Document;
import org.bson.types.Binary;
import site.ycsb.ByteArrayByteIterator;
import site.ycsb.ByteIterator;
import site.ycsb.DB;
import site.ycsb.Status;

/** YCSB's operations on one collection. A record is a document, with its key as _id and its fields as binary. */
class Binding extends DB {
    private static final Map<String, Status> FAILURES = new ConcurrentHashMap<>();

    private final MongoCollection<Document> records;

    Binding(MongoCollection<Document> records) {
        this.records = records;
    }

    @Override
    public Status read(String table, String key, Set<String> fields, Map<String, ByteIterator> result) {
        return attempt(() -> {
            var projection = fields == null ? null : Projections.include(List.copyOf(fields));
            Document found = records.find(eq(key)).projection(projection).first();
            if (found == null) {
                return false;
            }
            found.remove("_id");
            found.forEach((name, value) -> result.put(name, new ByteArrayByteIterator(((Binary) value).getData())));
            return true;
        });
    }

    @Override
    public Status update(String table, String key, Map<String, ByteIterator> values) {
        return attempt(() -> records.updateOne(eq(key), new Document("$set", document(values))).getMatchedCount() == 1);
    }

    @Override
    public Status insert(String table, String key, Map<String, ByteIterator> values) {
        return Status.NOT_IMPLEMENTED;
    }

    @Override
    public Status delete(String table, String key) {
        return Status.NOT_IMPLEMENTED;
    }

    @Override
    public Status scan(String table, String key, int count, Set<String> fields, Vector<HashMap<String, ByteIterator>> result) {
        return Status.NOT_IMPLEMENTED;
    }

    static Document document(Map<String, ByteIterator> values) {
        var document = new Document();
        values.forEach((name, value) -> document.append(name, value.toArray()));
        return document;
    }

    private static Status attempt(BooleanSupplier findsTheRecord) {
        try {
            return findsTheRecord.getAsBoolean() ? Status.OK : Status.NOT_FOUND;
        } catch (MongoServerException refusal) {
            // Other exceptions end the run: with the server gone, each call would wait out a timeout.
            return failure(refusal);
        }
    }

    /** YCSB counts each status by its name, so the report gives the cause. */
    private static Status failure(MongoException error) {
        return FAILURES.computeIfAbsent("ERROR_" + error.getCode(), name -> {
            System.err.println(name + ": " + error.getMessage());
            return new Status(name, error.getMessage());
        });
    }
}
