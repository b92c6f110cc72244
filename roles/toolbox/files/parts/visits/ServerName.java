package layercost.trade;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebFilter;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.UUID;

/** Names this server in its answers to logins, so that a client can count the replicas behind one address. */
@WebFilter("/login")
public final class ServerName extends HttpFilter {
    private final String name = UUID.randomUUID().toString();

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        response.setHeader("Server", name);
        chain.doFilter(request, response);
    }
}
