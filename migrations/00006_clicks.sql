-- +goose Up

-- The batches that click_counts already includes, so that one delivered again is not counted again.
CREATE TABLE click_batches (
    id         uuid        PRIMARY KEY,
    counted_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX click_batches_counted ON click_batches (counted_at);
