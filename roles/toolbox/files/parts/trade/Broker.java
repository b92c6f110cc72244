package layercost.trade;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;

/** What a trader can do, within the caller's transaction. The account is locked before the stock, against deadlocks. */
record Broker(Connection database) {
    List<Object[]> logIn(int account) throws SQLException {
        update("UPDATE account SET logins = logins + 1 WHERE id = ?", account);
        return List.<Object[]>of(one("SELECT name, balance, logins FROM account WHERE id = ?", account));
    }

    List<Object[]> quote(int stock) throws SQLException {
        return List.<Object[]>of(one("SELECT company, price, volume FROM stock WHERE id = ?", stock));
    }

    List<Object[]> portfolio(int account) throws SQLException {
        return query("""
                SELECT holding.id, company, shares, paid, price, shares * (price - paid)
                FROM holding JOIN stock ON stock.id = holding.stock WHERE account = ? ORDER BY holding.id""", account);
    }

    List<Object[]> buy(int account, int stock, int shares) throws SQLException {
        if (shares <= 0) {
            throw new IllegalArgumentException("shares must be above zero");
        }
        lock(account);
        long price = trade(account, stock, shares);
        return query("""
                SELECT id, shares, paid
                FROM FINAL TABLE (INSERT INTO holding (account, stock, shares, paid) VALUES (?, ?, ?, ?))""",
                account, stock, shares, price);
    }

    List<Object[]> sell(int account, long holding) throws SQLException {
        lock(account);
        Object[] held = one("SELECT stock, shares FROM holding WHERE id = ? AND account = ?", holding, account);
        update("DELETE FROM holding WHERE id = ?", holding);
        long price = trade(account, (Integer) held[0], -(Integer) held[1]);
        return List.<Object[]>of(new Object[] {holding, held[1], price});
    }

    private void lock(int account) throws SQLException {
        one("SELECT id FROM account WHERE id = ? FOR UPDATE", account);
    }

    /** Buys, or sells if shares is negative, and moves the price by a cent. Returns the price that applied. */
    private long trade(int account, int stock, int shares) throws SQLException {
        long price = (Long) one("SELECT price FROM stock WHERE id = ? FOR UPDATE", stock)[0];
        update("UPDATE stock SET price = ?, volume = volume + ? WHERE id = ?",
                price + Integer.signum(shares), Math.abs(shares), stock);
        update("UPDATE account SET balance = balance - ? WHERE id = ?", shares * price, account);
        update("INSERT INTO trade (account, stock, shares, price) VALUES (?, ?, ?, ?)", account, stock, shares, price);
        return price;
    }

    private Object[] one(String sql, Object... values) throws SQLException {
        return query(sql, values).stream().findFirst().orElseThrow(NoSuchElementException::new);
    }

    private List<Object[]> query(String sql, Object... values) throws SQLException {
        try (PreparedStatement statement = prepare(sql, values); ResultSet found = statement.executeQuery()) {
            List<Object[]> rows = new ArrayList<>();
            int columns = found.getMetaData().getColumnCount();
            while (found.next()) {
                Object[] row = new Object[columns];
                for (int i = 0; i < columns; i++) {
                    row[i] = found.getObject(i + 1);
                }
                rows.add(row);
            }
            return rows;
        }
    }

    private void update(String sql, Object... values) throws SQLException {
        try (PreparedStatement statement = prepare(sql, values)) {
            statement.executeUpdate();
        }
    }

    private PreparedStatement prepare(String sql, Object... values) throws SQLException {
        PreparedStatement statement = database.prepareStatement(sql);
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        return statement;
    }
}
