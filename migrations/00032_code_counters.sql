-- +goose Up

-- The counter generator's place in each space of codes. A code is unique within its domain, so each domain has its own.
CREATE TABLE code_counters (
    domain_id  integer NOT NULL,
    alphabet   text    NOT NULL,
    length     integer NOT NULL,
    -- The permutation's key. Whoever has it can list the codes, apart from their case.
    key        bytea   NOT NULL,
    -- Goes on past the size of the space: a later lap picks up the codes that were reserved and not used.
    next       bigint  NOT NULL,
    -- The end of the last block that had a free code. A whole lap beyond it, the space is full.
    found_till bigint  NOT NULL DEFAULT 0,
    PRIMARY KEY (domain_id, alphabet, length)
);
