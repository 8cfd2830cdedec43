-- +goose Up

-- The batches that the tables below include.
CREATE TABLE visit_batches (
    id         uuid        PRIMARY KEY,
    counted_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX visit_batches_counted ON visit_batches (counted_at);

-- Visits that wait to be folded into the rollups. One row holds thousands of links, so that
-- recording them touches no index entry and no row of any link.
CREATE TABLE visit_inbox (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    start    timestamptz NOT NULL,
    -- A kind of visit, or a dimension of clicks. Only a dimension has vals.
    facet    text        NOT NULL,
    link_ids bigint[]    NOT NULL,
    counts   bigint[]    NOT NULL,
    vals     text[]
);
-- Every report searches this column, and would have to decompress it.
ALTER TABLE visit_inbox ALTER link_ids SET STORAGE EXTERNAL;

-- Visits by quarter of an hour.
CREATE TABLE visit_slots (
    link_id bigint      NOT NULL,
    start   timestamptz NOT NULL,
    clicks  bigint      NOT NULL,
    bots    bigint      NOT NULL,
    heads   bigint      NOT NULL,
    warned  bigint      NOT NULL,
    blocked bigint      NOT NULL,
    PRIMARY KEY (link_id, start)
);
CREATE INDEX visit_slots_age ON visit_slots USING brin (start);

-- Clicks by the value of a dimension, each counted twice: in its UTC day, which keeps long reports
-- quick, and in its quarter of an hour, which keeps their two ends exact.
CREATE TABLE visit_values (
    link_id   bigint      NOT NULL,
    start     timestamptz NOT NULL,
    clicks    bigint      NOT NULL,
    whole_day boolean     NOT NULL,
    facet     text COLLATE "C" NOT NULL,
    value     text COLLATE "C" NOT NULL,
    PRIMARY KEY (link_id, whole_day, start, facet, value)
);
CREATE INDEX visit_values_age ON visit_values USING brin (start);
