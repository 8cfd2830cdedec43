-- +goose Up
-- Both are partial, so that a new link without tags is written to neither.
CREATE INDEX links_tags ON links USING gin (tags) WHERE tags <> '{}';
CREATE INDEX links_owner_restricted ON links (owner_id, created_at, id) WHERE status IN ('warned', 'disabled');
