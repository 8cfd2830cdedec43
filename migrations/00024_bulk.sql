-- +goose Up

-- The bulk lane serves accounts in turn. The || keeps its queries off scans_due, where an account
-- with a few links would be looked for behind all the links of another.
ALTER TABLE scans ADD COLUMN owner_id bigint NOT NULL DEFAULT 0;
CREATE INDEX scans_bulk ON scans (owner_id, due_at) WHERE lane || '' = 'bulk';

-- A bulk call's receipt holds a link's id or a problem for each item.
ALTER TABLE idempotency_keys ALTER link_id DROP NOT NULL, ADD COLUMN items jsonb;
