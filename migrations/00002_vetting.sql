-- +goose Up

-- The outbox of scans: one narrow row for each link that is not over. Redis only says when to look here.
CREATE TABLE scans (
    -- No foreign key, which every creation would pay for: a link's row is never removed.
    link_id      bigint PRIMARY KEY,
    due_at       timestamptz NOT NULL,
    leased_until timestamptz,
    revision     integer     NOT NULL,
    -- Counts requests, so that finishing a scan does not erase one made while it ran.
    requests     integer     NOT NULL DEFAULT 0,
    lane         text        NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0.02);
CREATE INDEX scans_due ON scans (lane, due_at);

-- The last good copy of each threat list, shared by all workers.
CREATE TABLE threat_lists (
    name         text PRIMARY KEY,
    -- The deployment's list generation when this copy was published.
    generation   bigint      NOT NULL,
    category     text        NOT NULL,
    entries      integer     NOT NULL,
    keys         bytea       NOT NULL,
    published_at timestamptz NOT NULL DEFAULT now()
);
-- Hashes do not compress.
ALTER TABLE threat_lists ALTER keys SET STORAGE EXTERNAL;

-- Hash prefixes of entries that came or went, until the links that have them have been found.
CREATE TABLE list_changes (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    prefixes integer[] NOT NULL
);

-- Scheduled work. Claiming its row is what makes a job run once however many workers there are.
CREATE TABLE jobs (
    name         text PRIMARY KEY,
    finished_at  timestamptz,
    leased_until timestamptz NOT NULL
);
