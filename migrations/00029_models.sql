-- +goose Up

CREATE TABLE models (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    created_at  timestamptz NOT NULL DEFAULT now(),
    state       text        NOT NULL DEFAULT 'retired' CHECK (state IN ('shadow', 'live', 'retired')),
    -- The model that was live when this one was promoted, to which a rollback returns.
    replaced_id bigint REFERENCES models,
    origin      text        NOT NULL,
    threshold   double precision NOT NULL,
    report      jsonb       NOT NULL,
    data        bytea       NOT NULL
);
CREATE UNIQUE INDEX models_in_use ON models (state) WHERE state <> 'retired';

-- Some of each feed's entries as text, to train on.
CREATE TABLE feed_samples (
    name    text PRIMARY KEY REFERENCES threat_lists ON DELETE CASCADE,
    entries text[] NOT NULL
);
-- An unchanged feed is not downloaded again, and so would give no sample.
UPDATE feeds SET basis = '';

CREATE INDEX restrictions_by_model ON restrictions (link_id)
    WHERE lifted_at IS NULL AND source = 'scanner' AND evidence @> '[{"source": "model"}]';
CREATE INDEX restrictions_by_moderator ON restrictions (id) WHERE lifted_at IS NULL AND source = 'moderator';
