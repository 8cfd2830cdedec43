-- +goose Up

-- It holds ids, never addresses or e-mail, so that erasing an account leaves it whole.
CREATE TABLE audit_events (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at          timestamptz NOT NULL,
    actor_id    bigint,
    account_id  bigint,
    link_id     bigint,
    revision    integer,
    actor_kind  text        NOT NULL,
    action      text        NOT NULL,
    from_status text,
    to_status   text,
    reason      text,
    category    text,
    rule        text,
    policy_hash text,
    checks      text[],
    evidence    jsonb,
    changes     jsonb
);
CREATE INDEX audit_events_link ON audit_events (link_id, id);

-- +goose StatementBegin
CREATE FUNCTION refuse_rewriting() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION '% is append-only', TG_TABLE_NAME;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_events
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_rewriting();
