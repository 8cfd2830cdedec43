-- +goose Up

-- Google's lists, downloaded once for all workers. A row without a checksum only records failed downloads.
CREATE TABLE safebrowsing_lists (
    name         text PRIMARY KEY,
    version      bytea,
    -- Sorted hashes or prefixes, end to end, and their SHA-256.
    entries      bytea,
    checksum     bytea,
    confirmed_at timestamptz NOT NULL DEFAULT 'epoch',
    -- The end of the server's minimum wait, or of the back-off after so many failures in a row.
    due_at       timestamptz NOT NULL,
    failures     integer     NOT NULL DEFAULT 0
);
-- Hashes do not compress.
ALTER TABLE safebrowsing_lists ALTER entries SET STORAGE EXTERNAL;
