-- A step locks only its own instance, by updating that row first. Ids are version 7 UUIDs, which sort by time.
CREATE TABLE instances (
    id TEXT PRIMARY KEY,
    machine TEXT NOT NULL,
    -- The version that it started with, and stays on.
    revision BIGINT NOT NULL REFERENCES versions (revision),
    started_by TEXT NOT NULL REFERENCES accounts (name),
    started_at TEXT NOT NULL,
    -- Its state and its data. The next three columns follow from that, and are here for searching.
    instance TEXT NOT NULL,
    state TEXT NOT NULL,
    finished BIGINT NOT NULL,
    waits_for_person BIGINT NOT NULL,
    entered_at TEXT NOT NULL,
    -- NULL if the state has no timeout, or has sent it.
    due_at TEXT,
    -- The events that it has accepted, and those in its timeline.
    counter BIGINT NOT NULL DEFAULT 0,
    entries BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX instances_by_machine ON instances (machine, id);
CREATE INDEX instances_waiting ON instances (id) WHERE waits_for_person = 1;
CREATE INDEX instances_due ON instances (due_at) WHERE due_at IS NOT NULL;

-- Rows are only ever added, for refused events too.
CREATE TABLE timeline (
    instance_id TEXT NOT NULL REFERENCES instances (id),
    number BIGINT NOT NULL,
    at TEXT NOT NULL,
    -- NULL for a timeout.
    sender TEXT,
    event TEXT NOT NULL,
    step TEXT NOT NULL,
    -- A hash of the event's id, if it has one and was accepted.
    accepted_id TEXT,
    PRIMARY KEY (instance_id, number),
    UNIQUE (instance_id, accepted_id)
);

-- The instance that the request named, and the state that it was in.
ALTER TABLE decisions ADD COLUMN instance TEXT;
