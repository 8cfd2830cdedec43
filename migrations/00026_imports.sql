-- +goose Up

-- The rows of files that have become links, so that none does twice, whatever has become of its link.
CREATE TABLE imported_rows (
    fingerprint uuid PRIMARY KEY
);

-- The part of the total that a file claimed, and that nobody here has seen.
ALTER TABLE click_counts ADD imported bigint NOT NULL DEFAULT 0;
