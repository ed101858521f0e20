-- A prompt and an execution each have the id of their decision, and leave the store with it.
CREATE TABLE prompts (
    id TEXT PRIMARY KEY REFERENCES decisions (id) ON DELETE CASCADE,
    agent TEXT NOT NULL,
    -- It leaves 'pending' once. Whoever first finds it past its time stores 'expired'.
    status TEXT NOT NULL CHECK (status IN ('pending', 'approved', 'declined', 'expired')),
    expires_at TEXT NOT NULL,
    answered_by TEXT REFERENCES accounts (name),
    answered_at TEXT,
    -- What a token for a yes would say. NULL if none was asked for.
    permit TEXT
);
CREATE INDEX prompts_pending ON prompts (id) WHERE status = 'pending';

-- Redeeming a token adds its row, so the primary key is what lets that happen only once.
CREATE TABLE executions (
    id TEXT PRIMARY KEY REFERENCES decisions (id) ON DELETE CASCADE,
    executor TEXT NOT NULL,
    redeemed_at TEXT NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('pending', 'success', 'failed')),
    external_id TEXT,
    error TEXT,
    reported_at TEXT
);

-- Public keys only. The private half never leaves the memory of the node that made it.
CREATE TABLE signing_keys (
    id TEXT PRIMARY KEY,
    point TEXT NOT NULL,
    created_at TEXT NOT NULL,
    signs_until TEXT NOT NULL
);

-- Whoever counts a policy's approvals updates its row first, so they take turns.
CREATE TABLE limit_locks (policy TEXT PRIMARY KEY, turns BIGINT NOT NULL);

-- The recent approvals of each counter, numbered so that the Nth last is found without counting.
CREATE TABLE counted (
    -- A hash of the policy's key, the field and its value.
    counter TEXT NOT NULL,
    number BIGINT NOT NULL,
    at TEXT NOT NULL,
    kept_until TEXT NOT NULL,
    PRIMARY KEY (counter, number)
);
CREATE INDEX counted_by_age ON counted (kept_until);
