-- The signing key under which this store is sealed, in PEM. The table has one row from the first start on.
CREATE TABLE installation (
    public_key TEXT NOT NULL,
    -- NULL unless the key has no other place, which is on PostgreSQL when the server is given none.
    private_key TEXT
);

-- One for each row of versions and of audit.
CREATE TABLE seals (
    chain TEXT NOT NULL CHECK (chain IN ('versions', 'audit')),
    -- The version's revision, or the entry's id.
    number BIGINT NOT NULL,
    -- The row's key, so that the seals alone say which versions are live.
    key TEXT,
    digest TEXT NOT NULL,
    signature TEXT NOT NULL,
    PRIMARY KEY (chain, number)
);

-- Where each chain ends. A new seal replaces the signature, so none is left with which to pass off a shorter chain.
CREATE TABLE chains (
    chain TEXT PRIMARY KEY,
    last BIGINT NOT NULL,
    -- A hash of the last seal and of the link before it.
    link TEXT NOT NULL,
    signature TEXT NOT NULL
);
