-- +goose Up

-- A replica that shows this row also shows everything that the primary committed before its time.
CREATE TABLE heartbeat (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    -- The epoch and timeline of the primary that wrote it.
    history  text        NOT NULL DEFAULT '',
    at       timestamptz NOT NULL DEFAULT 'epoch'
);
INSERT INTO heartbeat DEFAULT VALUES;

-- Links whose redirects an edge cache may still hold. They wait here briefly, so that many make one purge.
CREATE TABLE unpurged_links (
    id   bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- Empty for the default domain.
    host text NOT NULL,
    code text NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0.02);

ALTER TABLE outbox DROP CONSTRAINT outbox_channel_check, ADD CHECK (channel IN ('mail', 'webhook', 'purge'));
