package layercost.ycsb;

import com.mongodb.MongoClientSettings;
import com.mongodb.MongoCredential;
import com.mongodb.ServerAddress;
import com.mongodb.WriteConcern;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import com.mongodb.connection.ConnectionPoolSettings;
import com.mongodb.event.ConnectionPoolListener;
import com.mongodb.event.ConnectionReadyEvent;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.bson.Document;

/** The connections to mongod: one for each thread, all open and authenticated before any work starts. */
final class Server implements AutoCloseable {
    private static final int PATIENCE_SECONDS = 600;

    private final MongoClient client;
    private final CountDownLatch unopened;

    Server(Properties settings) throws InterruptedException {
        int threads = Integer.parseInt(settings.getProperty("threadcount"));
        var address = new ServerAddress(settings.getProperty("host"), Integer.parseInt(settings.getProperty("port")));
        // The account whose password is the content of mongod's key file.
        char[] password = System.getenv("LAYERCOST_PASSWORD").toCharArray();
        var credential = MongoCredential.createScramSha256Credential("__system", "local", password);
        boolean journal = Boolean.parseBoolean(settings.getProperty("journal"));

        unopened = new CountDownLatch(threads);
        client = MongoClients.create(MongoClientSettings.builder()
                .applyToClusterSettings(cluster -> cluster.hosts(List.of(address)))
                .applyToSocketSettings(socket -> socket.connectTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS))
                .applyToConnectionPoolSettings(pool -> fill(pool, threads))
                .credential(credential)
                .writeConcern(WriteConcern.W1.withJournal(journal))
                // A silent retry would hide a failure.
                .retryReads(false)
                .retryWrites(false)
                .build());
        // The pool opens in the background, where a wrong password or a lost server would raise nothing.
        do {
            records().estimatedDocumentCount();
        } while (!unopened.await(1, TimeUnit.SECONDS));
    }

    private void fill(ConnectionPoolSettings.Builder pool, int size) {
        pool.minSize(size).maxSize(size).maintenanceFrequency(1, TimeUnit.SECONDS);
        pool.addConnectionPoolListener(new ConnectionPoolListener() {
            @Override
            public void connectionReady(ConnectionReadyEvent event) {
                unopened.countDown();
            }
        });
    }

    MongoCollection<Document> records() {
        return client.getDatabase("ycsb").getCollection("usertable");
    }

    @Override
    public void close() {
        client.close();
    }
}
