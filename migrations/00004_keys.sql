-- +goose Up

-- Revoking a key removes its row; the audit log keeps the record.
CREATE TABLE api_keys (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    account_id   bigint      NOT NULL REFERENCES accounts,
    created_at   timestamptz NOT NULL DEFAULT now(),
    last_used_at timestamptz,
    -- SHA-256. A key is 256 random bits, so a slow hash would add nothing.
    hash         bytea       NOT NULL UNIQUE,
    hint         text        NOT NULL,
    name         text        NOT NULL
);
CREATE INDEX api_keys_account ON api_keys (account_id, id);
