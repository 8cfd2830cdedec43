-- +goose Up

-- Locking its row is what puts a takedown's batches and its undo in one order.
CREATE TABLE takedowns (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- A takedown of listed codes has neither a domain nor an account.
    domain      text,
    account_id  bigint REFERENCES accounts,
    category    text        NOT NULL,
    reason      text        NOT NULL,
    created_by  bigint      NOT NULL REFERENCES accounts,
    created_at  timestamptz NOT NULL,
    state       text        NOT NULL CHECK (state IN ('searching', 'running', 'done', 'undoing', 'undone')),
    matched     integer     NOT NULL DEFAULT 0,
    done        integer     NOT NULL DEFAULT 0,
    lifted      integer     NOT NULL DEFAULT 0,
    undo_reason text,
    undone_by   bigint REFERENCES accounts,
    undone_at   timestamptz
);
CREATE INDEX takedowns_unfinished ON takedowns (id) WHERE state NOT IN ('done', 'undone');
CREATE INDEX takedowns_undone ON takedowns (undone_at) WHERE state = 'undone';

-- The links that a takedown has yet to stop, in batches. The first has the most visited.
CREATE TABLE takedown_batches (
    takedown_id bigint   NOT NULL REFERENCES takedowns,
    number      integer  NOT NULL,
    link_ids    bigint[] NOT NULL,
    PRIMARY KEY (takedown_id, number)
);

CREATE INDEX restrictions_to_undo ON restrictions (takedown_id) WHERE takedown_id IS NOT NULL AND lifted_at IS NULL;
