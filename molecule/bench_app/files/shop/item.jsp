<%@ page session="false" import="java.sql.*, javax.naming.InitialContext, javax.sql.DataSource" %>
<%!
    private DataSource pool;

    // The second insert into one database would fail, so a trial that passes began with a clean one.
    public void jspInit() {
        try {
            pool = InitialContext.doLookup("java:comp/env/jdbc/TradeDataSource");
            try (Connection database = pool.getConnection()) {
                database.createStatement().execute("INSERT INTO item VALUES (99, 'opened')");
            }
        } catch (Exception error) {
            throw new IllegalStateException(error);
        }
    }
%>
<%
    // This name compiles on Tomcat 10 only once it is converted.
    javax.servlet.ServletRequest old = request;
    Thread.sleep(50);
    try (Connection database = pool.getConnection()) {
        PreparedStatement query = database.prepareStatement("SELECT name FROM item WHERE id = ?");
        query.setString(1, old.getParameter("id"));
        ResultSet found = query.executeQuery();
        if (!found.next()) {
            response.sendError(404);
            return;
        }
        out.print("<p>{\"name\": \"" + found.getString(1) + "\"}</p>");
    }
%>
