-- This runs unchanged on SQLite and PostgreSQL, so it has two types. BIGINT also holds flags, as 0 and 1. TEXT also
-- holds JSON, and times in RFC 3339 at a fixed width, which sort as text.
--
-- Accounts are never renamed or deleted, so other tables refer to them by name.

-- Every transaction but those of the decision log, the sessions and the instances updates this row first. They run
-- one at a time on both databases, and each can number a new row as the highest so far plus one.
CREATE TABLE write_lock (turns BIGINT NOT NULL);
INSERT INTO write_lock VALUES (0);

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE accounts (
    id BIGINT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    folded_name TEXT NOT NULL UNIQUE,
    roles TEXT NOT NULL,
    disabled BIGINT NOT NULL DEFAULT 0,
    password_hash TEXT,
    -- A sign-in lasts only while this is what it was at the time.
    epoch BIGINT NOT NULL DEFAULT 0,
    created_at TEXT NOT NULL
);

CREATE TABLE tokens (
    id BIGINT PRIMARY KEY,
    account_id BIGINT NOT NULL REFERENCES accounts (id),
    secret_hash TEXT NOT NULL UNIQUE,
    label TEXT NOT NULL,
    revoked BIGINT NOT NULL DEFAULT 0,
    created_at TEXT NOT NULL
);

CREATE TABLE sessions (id_hash TEXT PRIMARY KEY, expires BIGINT NOT NULL, data TEXT NOT NULL);

CREATE TABLE changes (
    id BIGINT PRIMARY KEY,
    key TEXT NOT NULL,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    summary TEXT NOT NULL DEFAULT '',
    -- "Approved" is not stored: it follows from the approvals that count.
    status TEXT NOT NULL CHECK (status IN ('draft', 'changes_requested', 'in_review', 'published', 'discarded')),
    retires BIGINT NOT NULL,
    base_version BIGINT,
    counter BIGINT NOT NULL DEFAULT 0,
    last_attempt TEXT,
    created_by TEXT NOT NULL REFERENCES accounts (name),
    saved_by TEXT NOT NULL REFERENCES accounts (name),
    saved_at TEXT NOT NULL,
    sent_by TEXT REFERENCES accounts (name),
    sent_at TEXT,
    -- Of its content and its diff, as last worked out. NULL until someone approves it.
    digest TEXT,
    document TEXT
);
CREATE INDEX changes_by_status ON changes (status);

CREATE TABLE contributors (
    change_id BIGINT NOT NULL REFERENCES changes (id),
    name TEXT NOT NULL REFERENCES accounts (name),
    PRIMARY KEY (change_id, name)
);

CREATE TABLE approvals (
    change_id BIGINT NOT NULL REFERENCES changes (id),
    reviewer TEXT NOT NULL REFERENCES accounts (name),
    at TEXT NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (change_id, reviewer)
);

CREATE VIEW counted_approvals AS
SELECT approvals.change_id, approvals.reviewer
FROM approvals
JOIN changes ON changes.id = approvals.change_id AND changes.digest = approvals.digest
JOIN accounts ON accounts.name = approvals.reviewer
WHERE accounts.disabled = 0 OR changes.status = 'published';

CREATE TABLE comments (
    id BIGINT PRIMARY KEY,
    change_id BIGINT NOT NULL REFERENCES changes (id),
    author TEXT NOT NULL REFERENCES accounts (name),
    at TEXT NOT NULL,
    rule TEXT,
    text TEXT NOT NULL,
    resolved BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX comments_by_change ON comments (change_id);

-- Rows are only ever added. The live set at a revision is each key's newest version up to it, unless that is retired.
CREATE TABLE versions (
    revision BIGINT PRIMARY KEY,
    key TEXT NOT NULL,
    kind TEXT NOT NULL,
    number BIGINT NOT NULL,
    name TEXT NOT NULL,
    summary TEXT NOT NULL,
    retired BIGINT NOT NULL,
    change_id BIGINT UNIQUE REFERENCES changes (id),
    published_by TEXT NOT NULL REFERENCES accounts (name),
    published_at TEXT NOT NULL,
    -- The checks and the diff on which it was let through.
    assessment TEXT NOT NULL,
    document TEXT,
    UNIQUE (key, number)
);

CREATE TABLE audit (
    id BIGINT PRIMARY KEY,
    at TEXT NOT NULL,
    actor TEXT NOT NULL,
    event TEXT NOT NULL,
    key TEXT,
    change_id BIGINT REFERENCES changes (id),
    detail TEXT NOT NULL
);
CREATE INDEX audit_by_change ON audit (change_id);

-- Ids are version 7 UUIDs, which sort by time.
CREATE TABLE decisions (
    id TEXT PRIMARY KEY,
    at TEXT NOT NULL,
    revision BIGINT NOT NULL,
    agent TEXT NOT NULL,
    answer TEXT NOT NULL,
    request TEXT NOT NULL
);
