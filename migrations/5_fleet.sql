-- An account that signs in through OpenID Connect belongs to one subject of one provider, whatever name that has there.
ALTER TABLE accounts ADD COLUMN issuer TEXT;
ALTER TABLE accounts ADD COLUMN subject TEXT;
CREATE UNIQUE INDEX accounts_by_subject ON accounts (issuer, subject);

-- What each OPA last said of itself. It picks a new id whenever it starts.
CREATE TABLE opa_agents (
    account TEXT NOT NULL REFERENCES accounts (name),
    id TEXT NOT NULL,
    seen_at TEXT NOT NULL,
    -- NULL while it has sent decisions alone.
    report TEXT,
    -- How many entries of its decision log were not decisions of ours.
    skipped BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (account, id)
);
CREATE INDEX opa_agents_by_time ON opa_agents (seen_at);

-- A webhook's secret follows from its id and the installation's key, so a copy of the store cannot sign a delivery.
CREATE TABLE webhooks (id TEXT PRIMARY KEY, url TEXT NOT NULL, topics TEXT NOT NULL);

-- It has no foreign key, so that removing a webhook cannot fail a decision whose prompt is being queued.
CREATE TABLE deliveries (
    webhook_id TEXT NOT NULL,
    id TEXT NOT NULL,
    topic TEXT NOT NULL,
    body TEXT NOT NULL,
    created_at TEXT NOT NULL,
    attempts BIGINT NOT NULL DEFAULT 0,
    -- NULL once it has been delivered or given up.
    due_at TEXT,
    delivered BIGINT NOT NULL DEFAULT 0,
    error TEXT,
    PRIMARY KEY (webhook_id, id)
);
CREATE INDEX deliveries_due ON deliveries (webhook_id, due_at);
