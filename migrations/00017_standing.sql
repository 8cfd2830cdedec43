-- +goose Up

ALTER TABLE accounts
    ADD suspended_at      timestamptz,
    ADD suspension_reason text    NOT NULL DEFAULT '',
    -- An erased account keeps its id, which links and the audit log refer to, and has an empty address.
    ADD erased_at         timestamptz,
    -- Set until the last of an erased account's links is known to be gone.
    ADD erasing           boolean NOT NULL DEFAULT false,
    -- Kept here by jobs, so that authentication reads them at no cost.
    ADD strikes           integer NOT NULL DEFAULT 0,
    ADD established       boolean NOT NULL DEFAULT false;
DROP INDEX accounts_email;
CREATE UNIQUE INDEX accounts_email ON accounts (lower(email)) WHERE erased_at IS NULL;
CREATE INDEX accounts_erasing ON accounts (id) WHERE erasing;
CREATE INDEX accounts_struck ON accounts (id) WHERE strikes > 0;
CREATE INDEX restrictions_strikes ON restrictions (created_at)
    WHERE lifted_at IS NULL AND severity = 'harmful' AND source IN ('moderator', 'takedown');

-- The destination that the owner appealed for.
ALTER TABLE appeals ADD revision integer NOT NULL DEFAULT 1;
CREATE INDEX appeals_of_account ON appeals (account_id);
