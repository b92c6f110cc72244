package layercost;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.jmeter.engine.util.NoThreadClone;
import org.apache.jmeter.protocol.http.sampler.HTTPSampleResult;
import org.apache.jmeter.samplers.SampleEvent;
import org.apache.jmeter.samplers.SampleListener;
import org.apache.jmeter.samplers.SampleResult;
import org.apache.jmeter.save.CSVSaveService;
import org.apache.jmeter.testelement.AbstractTestElement;
import org.apache.jmeter.threads.JMeterContextService;

/**
 * Logs HTTP requests in four of JMeter's CSV columns. Given seconds, it begins once all threads are running, and
 * stops the test that much later.
 */
final class Recorder extends AbstractTestElement implements SampleListener, NoThreadClone, AutoCloseable {
    private static final char[] NEEDS_QUOTES = {',', '"', '\r', '\n'};

    private final PrintWriter log;
    private final int threads;
    private final int seconds;
    private final Runnable stop;
    private long begin;
    private long firstStart = Long.MAX_VALUE;
    private boolean isOver;
    private int threadsAtEnd;

    Recorder(Path path, int threads, int seconds, Runnable stop) throws IOException {
        this.log = new PrintWriter(Files.newBufferedWriter(path));
        this.threads = threads;
        this.seconds = seconds;
        this.stop = stop;
        log.println("timeStamp,elapsed,responseCode,success");
    }

    @Override
    public void sampleOccurred(SampleEvent event) {
        visit(event.getResult());
    }

    /** Transactions and scripts are no requests. Redirects and embedded resources count as part of their page. */
    private void visit(SampleResult result) {
        if (result instanceof HTTPSampleResult) {
            String code = CSVSaveService.quoteDelimiters(result.getResponseCode(), NEEDS_QUOTES);
            write(result, result.getStartTime() + "," + result.getTime() + "," + code + "," + result.isSuccessful());
        } else {
            for (SampleResult part : result.getSubResults()) {
                visit(part);
            }
        }
    }

    private synchronized void write(SampleResult result, String row) {
        if (seconds == 0) {
            log.println(row);
            return;
        }
        if (begin == 0) {
            if (JMeterContextService.getNumberOfThreads() < threads) {
                return;
            }
            begin = result.getEndTime();
        }
        if (result.getStartTime() < begin) {
            return;
        }
        log.println(row);
        firstStart = Math.min(firstStart, result.getStartTime());
        if (!isOver && result.getEndTime() - firstStart >= seconds * 1000L) {
            isOver = true;
            threadsAtEnd = JMeterContextService.getNumberOfThreads();
            stop.run();
        }
    }

    void requireFullLoad() {
        if (seconds > 0 && threadsAtEnd < threads) {
            throw new IllegalStateException("The test plan did not keep " + threads + " threads making HTTP requests for "
                    + seconds + " s. Its threads must loop for ever, and go on after an error.");
        }
    }

    @Override
    public void close() throws IOException {
        log.close();
        if (log.checkError()) {
            throw new IOException("Cannot write the log of requests. Is the disk full?");
        }
    }

    @Override
    public void sampleStarted(SampleEvent event) {}

    @Override
    public void sampleStopped(SampleEvent event) {}
}
