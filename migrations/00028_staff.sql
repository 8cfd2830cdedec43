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
-- The code, title, tags and destination of each owned link that is neither pending nor deleted. Indexing
-- them costs as much as the rest of a creation, so it waits for the verdict; until then a search reads the link.
CREATE TABLE link_words (
    link_id bigint PRIMARY KEY,
    words   text   NOT NULL
);
CREATE INDEX link_words_trigrams ON link_words USING gin (words gin_trgm_ops);
