-- +goose Up

-- Mail and webhooks still to be sent. A row goes once it is delivered, or a week after it was queued.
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

-- Audit events that have yet to become webhooks and notices.
CREATE TABLE unannounced_events (
    event_id bigint PRIMARY KEY
) WITH (autovacuum_vacuum_scale_factor = 0.02);

-- Links whose owners have yet to be told. They wait here briefly, so that many make one mail.
CREATE TABLE untold_links (
    owner_id bigint      NOT NULL,
    link_id  bigint      NOT NULL,
    at       timestamptz NOT NULL DEFAULT now()
) WITH (autovacuum_vacuum_scale_factor = 0.02);
CREATE INDEX untold_links_owner ON untold_links (owner_id, at);

-- It names what is routine, so that a new kind of action is announced without anyone's remembering to.
-- +goose StatementBegin
CREATE FUNCTION note_events() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO unannounced_events
    SELECT e.id FROM written e WHERE CASE
        WHEN e.to_status IN ('warned', 'disabled') AND e.from_status IS DISTINCT FROM e.to_status THEN true
        WHEN e.action = 'link.judged' THEN
            (SELECT true FROM restrictions r WHERE r.link_id = e.link_id AND e.at IN (r.created_at, r.lifted_at) LIMIT 1)
        ELSE e.action NOT IN ('link.created', 'link.edited', 'link.destination_changed', 'link.expired', 'link.deleted',
                              'link.rescan_requested', 'key.issued', 'key.revoked')
    END;
    RETURN NULL;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER note_events AFTER INSERT ON audit_events REFERENCING NEW TABLE AS written
    FOR EACH STATEMENT EXECUTE FUNCTION note_events();
