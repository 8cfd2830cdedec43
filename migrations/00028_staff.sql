-- +goose Up

-- The checks of the worker that started last. A process that shows them may have other settings.
CREATE TABLE vetting_setup (
    only_row      boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    checks        text[]   NOT NULL,
    feed_interval interval NOT NULL
);

-- Counting a click changes neither column, and so still rewrites no index.
CREATE INDEX visit_slots_stopped ON visit_slots (start) WHERE warned > 0 OR blocked > 0;

CREATE INDEX links_owner_pending ON links (owner_id, created_at, id) WHERE status = 'pending';
CREATE INDEX links_owner_expiring ON links (owner_id, created_at, id, expires_at) WHERE expires_at IS NOT NULL;

-- Trigrams find rare text in an account that has too many links to read.
CREATE EXTENSION IF NOT EXISTS pg_trgm;
-- array_to_string is immutable for text, though not for every type.
CREATE FUNCTION link_words(code text, title text, tags text[]) RETURNS text LANGUAGE sql IMMUTABLE
    RETURN code || ' ' || title || ' ' || array_to_string(tags, ' ');
CREATE INDEX links_words ON links USING gin (link_words(code, title, tags) gin_trgm_ops);
CREATE INDEX revisions_words ON revisions USING gin (url gin_trgm_ops);
