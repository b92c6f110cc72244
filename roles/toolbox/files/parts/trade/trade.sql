-- The caller sets @accounts, @stocks and @holdings. Money is in cents.
CREATE TABLE account (id INT PRIMARY KEY, name VARCHAR(40) NOT NULL, balance BIGINT NOT NULL, logins INT NOT NULL);
CREATE TABLE stock (id INT PRIMARY KEY, company VARCHAR(40) NOT NULL, price BIGINT NOT NULL, volume BIGINT NOT NULL);
CREATE TABLE holding (
    id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    account INT NOT NULL REFERENCES account,
    stock INT NOT NULL REFERENCES stock,
    shares INT NOT NULL,
    paid BIGINT NOT NULL
);
CREATE TABLE trade (
    id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    account INT NOT NULL,
    stock INT NOT NULL,
    shares INT NOT NULL,
    price BIGINT NOT NULL,
    made TIMESTAMP NOT NULL DEFAULT LOCALTIMESTAMP
);

INSERT INTO account SELECT x, 'Trader ' || x, 100000000, 0 FROM SYSTEM_RANGE(1, @accounts);
INSERT INTO stock SELECT x, 'Company ' || x, 1000 + MOD(x * 7919, 20000), 0 FROM SYSTEM_RANGE(1, @stocks);
INSERT INTO holding (account, stock, shares, paid)
SELECT 1 + MOD(x, @accounts), 1 + MOD(x * 7919, @stocks), 100, 10000 FROM SYSTEM_RANGE(1, @accounts * @holdings);

SELECT SIGNAL('45000', 'Rows are missing from the data set')
WHERE (SELECT COUNT(*) FROM account) <> @accounts
    OR (SELECT COUNT(*) FROM stock) <> @stocks
    OR (SELECT COUNT(*) FROM holding) <> @accounts * @holdings;
