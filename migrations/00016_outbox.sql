-- +goose Up

-- Mail and webhooks still to be sent. A row goes once it is delivered, or a week after it is given up.
CREATE TABLE outbox (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- What the receiver sees. It stays the same across retries, and does not recur after a restore.
    message_id  uuid        NOT NULL DEFAULT gen_random_uuid(),
    created_at  timestamptz NOT NULL DEFAULT now(),
    -- The next attempt. During an attempt, the end of its lease.
    due_at      timestamptz NOT NULL DEFAULT now(),
    given_up_at timestamptz,
    attempts    integer     NOT NULL DEFAULT 0,
    channel     text        NOT NULL CHECK (channel IN ('mail', 'webhook')),
    recipient   text        NOT NULL DEFAULT '',
    subject     text        NOT NULL DEFAULT '',
    body        text        NOT NULL,
    last_error  text
) WITH (autovacuum_vacuum_scale_factor = 0.02);
CREATE INDEX outbox_due ON outbox (channel, due_at, id) WHERE given_up_at IS NULL;
CREATE INDEX outbox_age ON outbox (channel, created_at);
