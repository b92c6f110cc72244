package layercost.trade;

import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.NoSuchElementException;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;

/** Each request is one transaction, and is answered with a table once that is committed. */
@WebServlet(urlPatterns = {"/login", "/quote", "/portfolio", "/buy", "/sell", "/logout"}, loadOnStartup = 1)
public final class TradeServlet extends HttpServlet {
    private final String password = System.getenv("LAYERCOST_PASSWORD");
    private DataSource pool;

    @Override
    public void init() throws ServletException {
        try {
            pool = InitialContext.doLookup("java:comp/env/jdbc/TradeDataSource");
            pool.getConnection().close();
        } catch (NamingException | SQLException error) {
            throw new ServletException("Cannot open the database", error);
        }
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException, ServletException {
        // The pool rolls back what was not committed.
        try (Connection database = pool.getConnection()) {
            database.setAutoCommit(false);
            List<Object[]> rows = act(new Broker(database), request);
            database.commit();
            response.setContentType("text/html;charset=UTF-8");
            response.getWriter().write(page(rows));
        } catch (SecurityException error) {
            response.sendError(HttpServletResponse.SC_FORBIDDEN);
        } catch (NoSuchElementException error) {
            response.sendError(HttpServletResponse.SC_NOT_FOUND);
        } catch (IllegalArgumentException error) {
            response.sendError(HttpServletResponse.SC_BAD_REQUEST);
        } catch (SQLException error) {
            throw new ServletException(error);
        }
    }

    private List<Object[]> act(Broker broker, HttpServletRequest request) throws SQLException {
        if (request.getServletPath().equals("/login")) {
            return logIn(broker, request);
        }
        HttpSession session = request.getSession(false);
        if (session == null || !(session.getAttribute("account") instanceof Integer account)) {
            throw new SecurityException();
        }
        return switch (request.getServletPath()) {
            case "/quote" -> broker.quote(number(request, "stock"));
            case "/portfolio" -> broker.portfolio(account);
            case "/buy" -> broker.buy(account, number(request, "stock"), number(request, "shares"));
            case "/sell" -> broker.sell(account, Long.parseLong(request.getParameter("holding")));
            default -> {
                session.invalidate();
                yield List.of();
            }
        };
    }

    private List<Object[]> logIn(Broker broker, HttpServletRequest request) throws SQLException {
        if (password == null || !password.equals(request.getParameter("password"))) {
            throw new SecurityException();
        }
        int account = number(request, "account");
        List<Object[]> summary = broker.logIn(account);
        request.getSession().setAttribute("account", account);
        return summary;
    }

    private static int number(HttpServletRequest request, String name) {
        return Integer.parseInt(request.getParameter(name));
    }

    private static String page(List<Object[]> rows) {
        StringBuilder html = new StringBuilder("<!DOCTYPE html>\n<title>Trade</title>\n<table>\n");
        for (Object[] row : rows) {
            html.append("<tr>");
            for (Object cell : row) {
                html.append("<td>").append(cell.toString().replace("&", "&amp;").replace("<", "&lt;")).append("</td>");
            }
            html.append("</tr>\n");
        }
        return html.append("</table>\n").toString();
    }
}
