-- +goose Up

ALTER TABLE deployment ADD lockdown_since timestamptz;
CREATE INDEX links_warned ON links (id) WHERE status = 'warned';

ALTER TABLE audit_events ADD takedown_id bigint;

ALTER TABLE restrictions
    ADD takedown_id bigint,
    -- Whose destination was restricted, so that making the link again sheds nothing. Null if it passes to no other link.
    ADD owner_id    bigint,
    ADD url_hash    bigint;
CREATE INDEX restrictions_takedown ON restrictions (takedown_id, link_id) WHERE takedown_id IS NOT NULL;
CREATE INDEX restrictions_precedent ON restrictions (owner_id, url_hash, id) WHERE lifted_at IS NULL AND owner_id IS NOT NULL;
CREATE INDEX restrictions_held ON restrictions (link_id) WHERE source = 'lockdown' AND lifted_at IS NULL;

-- Destinations that staff have condemned for every account: a disabled link's URL, or a takedown's domain.
CREATE TABLE blocks (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    link_id     bigint REFERENCES links,
    takedown_id bigint,
    target      text    NOT NULL,
    category    text    NOT NULL,
    reason      text    NOT NULL,
    lifted      boolean NOT NULL DEFAULT false,
    -- The deployment's list generation when the row last changed.
    generation  bigint  NOT NULL,
    CHECK ((link_id IS NULL) <> (takedown_id IS NULL))
);
CREATE INDEX blocks_generation ON blocks (generation);
CREATE INDEX blocks_link ON blocks (link_id) WHERE NOT lifted;
CREATE INDEX blocks_takedown ON blocks (takedown_id) WHERE NOT lifted;

CREATE TABLE cases (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    link_id       bigint      NOT NULL REFERENCES links,
    causes        text[]      NOT NULL,
    opened_at     timestamptz NOT NULL DEFAULT now(),
    claimed_by    bigint REFERENCES accounts,
    claimed_until timestamptz,
    closed_at     timestamptz,
    closed_by     bigint REFERENCES accounts,
    outcome       text
);
CREATE UNIQUE INDEX cases_open ON cases (link_id) WHERE closed_at IS NULL;
CREATE INDEX cases_link ON cases (link_id, id);

CREATE TABLE appeals (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    link_id        bigint      NOT NULL REFERENCES links,
    restriction_id bigint      NOT NULL REFERENCES restrictions,
    account_id     bigint      NOT NULL REFERENCES accounts,
    message        text        NOT NULL,
    created_at     timestamptz NOT NULL DEFAULT now(),
    decided_at     timestamptz,
    decided_by     bigint REFERENCES accounts,
    granted        boolean,
    reason         text
);
CREATE UNIQUE INDEX appeals_open ON appeals (restriction_id) WHERE decided_at IS NULL;
CREATE INDEX appeals_link ON appeals (link_id, id);
