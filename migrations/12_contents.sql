-- Documents and assessments. Each text is stored once, under its SHA-256, and that is what changes.document,
-- versions.document, versions.assessment and canaries.document hold. Rows from before this hold the JSON itself.
CREATE TABLE contents (
    hash TEXT PRIMARY KEY,
    -- How many rows refer to it.
    uses BIGINT NOT NULL
);

-- A text is cut where its content says, so two texts that differ in one place share all their other chunks.
CREATE TABLE chunks (
    hash TEXT PRIMARY KEY,
    -- Deflated, and then in Base64.
    data TEXT NOT NULL
);

CREATE TABLE content_chunks (
    content TEXT NOT NULL REFERENCES contents (hash),
    place BIGINT NOT NULL,
    chunk TEXT NOT NULL REFERENCES chunks (hash),
    PRIMARY KEY (content, place)
);
CREATE INDEX content_chunks_by_chunk ON content_chunks (chunk);
