-- Each content of a change that a reviewer has had before them, so that a later round can show what is new to them.
CREATE TABLE looks (
    change_id BIGINT NOT NULL REFERENCES changes (id),
    reviewer TEXT NOT NULL REFERENCES accounts (name),
    counter BIGINT NOT NULL,
    at TEXT NOT NULL,
    document TEXT NOT NULL,
    PRIMARY KEY (change_id, reviewer, counter)
);
