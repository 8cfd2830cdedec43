-- +goose Up

-- Written in the transaction that creates the link, so a key never outlives or misses its link.
CREATE TABLE idempotency_keys (
    account_id   bigint      NOT NULL REFERENCES accounts,
    link_id      bigint      NOT NULL REFERENCES links,
    created_at   timestamptz NOT NULL DEFAULT now(),
    key          text        NOT NULL,
    request_hash bytea       NOT NULL,
    PRIMARY KEY (account_id, key)
);
CREATE INDEX idempotency_keys_created ON idempotency_keys (created_at);
