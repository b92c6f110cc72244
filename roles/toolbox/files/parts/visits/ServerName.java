package layercost.trade;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebFilter;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.UUID;

/**
 * Names this server in its answers to logins, so that a client can count the replicas behind one address.
 *
 * <p>It adds how long the JIT compiler has worked, from which the client learns when the server is warm.
 */
@WebFilter("/login")
public final class ServerName extends HttpFilter {
    private final String name = UUID.randomUUID().toString();
    private final CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        response.setHeader("Server", name);
        response.setHeader("Compile-Millis", Long.toString(compiler.getTotalCompilationTime()));
        chain.doFilter(request, response);
    }
}
