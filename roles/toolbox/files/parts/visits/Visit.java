package layercost.visits;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.Random;

/**
 * One trader's ten requests, as in trade.jmx, on a connection of their own.
 *
 * <p>A Service chooses a replica for each connection. So a new replica gets its share at once, and a visit stays with
 * the replica that has its session and its purchase.
 */
final class Visit {
    static final int REQUESTS = 10;

    /** The application under load. A visitor leaves once `timeoutNanos` have passed since the visit was due. */
    record Site(InetSocketAddress address, String password, int accounts, int stocks, long timeoutNanos) {}

    private static final class WrongAnswer extends IOException {
        WrongAnswer(String message) {
            super(message);
        }
    }

    int answered;
    /** When the first answer came, and when the latest did, by System.nanoTime. */
    long firstAnswer;
    long lastAnswer;
    /** The name of the server that answered, and what was wrong with an answer. Each may be null. */
    String server;
    String wrongAnswer;
    /** How long the JIT compiler of that server has worked since it started. */
    long compileMillis;

    private final Site site;
    private final Random random;
    private final long deadline;
    private final byte[] buffer = new byte[4096];
    private String cookie = "";

    Visit(Site site, long due, long seed) {
        this.site = site;
        random = new Random(seed);
        deadline = due + site.timeoutNanos();
    }

    /** Makes the requests. Throws UncheckedIOException if the client itself lacks files or ports, which is no loss. */
    void run() {
        try (Socket socket = open()) {
            socket.connect(site.address(), millisLeft());
            trade(socket);
        } catch (BindException error) {
            throw new UncheckedIOException(error);
        } catch (WrongAnswer error) {
            wrongAnswer = error.getMessage();
        } catch (IOException error) {
            // The time ran out, or the server refused or dropped the connection. The visit is lost.
        }
    }

    private static Socket open() {
        try {
            Socket socket = new Socket(Proxy.NO_PROXY);
            socket.setTcpNoDelay(true);
            // Closing then resets the connection, so that its port is free at once.
            socket.setSoLinger(true, 0);
            return socket;
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private void trade(Socket socket) throws IOException {
        String login = ask(socket, "login", "account=" + (1 + random.nextInt(site.accounts())) + "&password=" + site.password());
        firstAnswer = lastAnswer;
        server = between(login, "\r\nServer: ", "\r\n");
        compileMillis = Long.parseLong(between(login, "\r\nCompile-Millis: ", "\r\n"));
        cookie = "Cookie: " + between(login, "\r\nSet-Cookie: ", ";") + "\r\n";
        ask(socket, "portfolio", null);
        for (int quote = 0; quote < 4; quote++) {
            ask(socket, "quote?stock=" + (1 + random.nextInt(site.stocks())), null);
        }
        String bought = ask(socket, "buy", "stock=" + (1 + random.nextInt(site.stocks())) + "&shares=100");
        ask(socket, "portfolio", null);
        ask(socket, "sell", "holding=" + between(bought, "<td>", "<"));
        ask(socket, "logout", "");
    }

    /** Sends a request, as a POST if it has a form, and returns the whole answer. */
    private String ask(Socket socket, String path, String form) throws IOException {
        String head = " /trade/" + path + " HTTP/1.1\r\nHost: trade\r\n" + cookie;
        String request = form == null
                ? "GET" + head + "\r\n"
                : "POST" + head + "Content-Type: application/x-www-form-urlencoded\r\nContent-Length: " + form.length() + "\r\n\r\n" + form;
        socket.getOutputStream().write(request.getBytes(ISO_8859_1));
        String answer = "";
        while (!isWhole(answer)) {
            socket.setSoTimeout(millisLeft());
            int count = socket.getInputStream().read(buffer);
            if (count < 0) {
                throw new EOFException();
            }
            answer += new String(buffer, 0, count, ISO_8859_1);
        }
        long now = System.nanoTime();
        if (now - deadline > 0) {
            throw new SocketTimeoutException();
        }
        answered++;
        lastAnswer = now;
        return answer;
    }

    /** Whether a page has arrived whole. Every page is one table, and a long one is sent in chunks. */
    private static boolean isWhole(String answer) throws WrongAnswer {
        int statusEnd = answer.indexOf("\r\n");
        if (statusEnd >= 0 && !answer.startsWith("HTTP/1.1 200")) {
            throw new WrongAnswer(answer.substring(0, statusEnd));
        }
        return answer.endsWith(answer.contains("\r\nTransfer-Encoding: chunked\r\n") ? "\r\n0\r\n\r\n" : "</table>\n");
    }

    private static String between(String answer, String before, String after) throws WrongAnswer {
        int start = answer.indexOf(before);
        int end = answer.indexOf(after, start + before.length());
        if (start < 0 || end < 0) {
            throw new WrongAnswer("a page without " + before.strip());
        }
        return answer.substring(start + before.length(), end);
    }

    private int millisLeft() throws SocketTimeoutException {
        long nanos = deadline - System.nanoTime();
        if (nanos <= 0) {
            throw new SocketTimeoutException();
        }
        return (int) Math.ceilDiv(nanos, 1_000_000);
    }
}
