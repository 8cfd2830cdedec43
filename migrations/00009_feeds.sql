-- +goose Up

-- How reading each feed has gone. Its entries are in threat_lists.
CREATE TABLE feeds (
    name          text PRIMARY KEY,
    -- A digest of the location last tried, which may hold a key.
    location      text        NOT NULL,
    attempted_at  timestamptz NOT NULL,
    succeeded_at  timestamptz,
    -- When the publisher said to come back.
    not_before    timestamptz NOT NULL,
    failures      integer     NOT NULL,
    warning       text        NOT NULL,
    -- A digest of the location and the allow list for which etag and last_modified hold.
    basis         text        NOT NULL,
    etag          text        NOT NULL,
    last_modified text        NOT NULL,
    entries       integer     NOT NULL,
    skipped       integer     NOT NULL,
    first_skipped integer     NOT NULL,
    held_count    integer     NOT NULL,
    held          jsonb       NOT NULL,
    -- The size of a copy that was refused as too small, and the same once an admin has accepted it.
    refused_size  integer,
    accepted_size integer
);
