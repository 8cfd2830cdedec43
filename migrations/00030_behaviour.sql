-- +goose Up
-- The clicks that the link had had here when the revision began. Null where that is not known.
ALTER TABLE revisions ADD clicks_before bigint;

-- When each untrusted account first linked to a domain. A domain gains rows only while it is new.
CREATE TABLE domain_sightings (
    domain_hash bigint      NOT NULL,
    -- Zero stands for all anonymous callers.
    account_id  bigint      NOT NULL,
    at          timestamptz NOT NULL,
    PRIMARY KEY (domain_hash, account_id)
);
CREATE INDEX domain_sightings_at ON domain_sightings (domain_hash, at);

-- The warnings of one burst, or of one crowded domain, are a group with one open case.
ALTER TABLE restrictions ADD case_group text;
ALTER TABLE cases ADD case_group text;
CREATE INDEX restrictions_group ON restrictions (case_group, id) WHERE case_group IS NOT NULL AND lifted_at IS NULL;
CREATE INDEX cases_group ON cases (case_group) WHERE case_group IS NOT NULL;
CREATE UNIQUE INDEX cases_open_group ON cases (case_group) WHERE case_group IS NOT NULL AND closed_at IS NULL;

-- A restore speaks for the whole group, unless one of its cases has gone the other way.
CREATE FUNCTION is_group_cleared(name text) RETURNS boolean LANGUAGE sql STABLE
    RETURN (SELECT coalesce(bool_and(outcome = 'restored'), false) FROM cases
            WHERE case_group = name AND outcome IN ('restored', 'warned', 'disabled', 'denied'));
