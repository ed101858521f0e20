-- Decisions that come from OPA keep its ids, which do not sort by time.
CREATE INDEX decisions_by_time ON decisions (at, id);
CREATE INDEX prompts_answered ON prompts (answered_at) WHERE answered_at IS NOT NULL;

-- The canary whose set made the decision. NULL for the live set.
ALTER TABLE decisions ADD COLUMN canary TEXT;

-- Each commit of the log adds a row here. Counting takes it away again in the transaction that stores the counts, so a
-- decision is counted once, by whichever node comes first.
CREATE TABLE uncounted (
    id TEXT PRIMARY KEY,
    -- A JSON array with [id, at, revision, canary, answer] for each decision.
    decisions TEXT NOT NULL
);
INSERT INTO uncounted
SELECT id, '[["' || id || '","' || at || '",' || CAST(revision AS TEXT) || ',null,' || answer || ']]' FROM decisions;

-- Answers, by the hour.
CREATE TABLE outcomes (
    -- A policy's key, '#' and a canary's id, or '' for all answers.
    source TEXT NOT NULL,
    hour TEXT NOT NULL,
    outcome TEXT NOT NULL,
    count BIGINT NOT NULL,
    PRIMARY KEY (source, hour, outcome)
);

-- Decisions on single actions, by the day.
CREATE TABLE hits (
    -- '' if no policy decided.
    policy TEXT NOT NULL,
    day TEXT NOT NULL,
    revision BIGINT NOT NULL,
    -- A rule's id may be longer than PostgreSQL can index.
    cause_hash TEXT NOT NULL,
    -- The rule, the fallback reason and the unreadable fields.
    cause TEXT NOT NULL,
    count BIGINT NOT NULL,
    PRIMARY KEY (policy, day, revision, cause_hash)
);

-- What a change would have decided since it was last sent for review.
CREATE TABLE shadows (change_id BIGINT PRIMARY KEY REFERENCES changes (id), report TEXT NOT NULL);

-- At most one has not ended. Those that have ended stay, to explain the decisions that they made.
CREATE TABLE canaries (
    id BIGINT PRIMARY KEY,
    change_id BIGINT NOT NULL REFERENCES changes (id),
    key TEXT NOT NULL,
    percent BIGINT NOT NULL,
    field TEXT NOT NULL,
    started_by TEXT NOT NULL REFERENCES accounts (name),
    started_at TEXT NOT NULL,
    ended_at TEXT,
    -- It signs the columns above and the hash of the document, and is emptied at the end.
    seal TEXT NOT NULL,
    document_hash TEXT NOT NULL,
    -- NULL for a retirement.
    document TEXT
);
CREATE INDEX canaries_running ON canaries (id) WHERE ended_at IS NULL;
