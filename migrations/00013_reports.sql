-- +goose Up

CREATE TABLE reports (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- Null if the link was disabled already, which leaves nothing to review.
    case_id     bigint REFERENCES cases,
    link_id     bigint      NOT NULL REFERENCES links,
    account_id  bigint REFERENCES accounts,
    created_at  timestamptz NOT NULL DEFAULT now(),
    revision    integer     NOT NULL,
    weight      real        NOT NULL,
    trusted     boolean     NOT NULL,
    category    text        NOT NULL,
    -- Copied from the case when the report is settled.
    outcome     text,
    -- These three are erased after the retention period. reporter is a keyed hash of the account or the network.
    reporter    bytea,
    details     text        NOT NULL,
    email       text
);
CREATE UNIQUE INDEX reports_once ON reports (link_id, coalesce(case_id, 0), reporter);
CREATE INDEX reports_case ON reports (case_id);
CREATE INDEX reports_account ON reports (account_id) WHERE account_id IS NOT NULL;
CREATE INDEX reports_reporter ON reports (reporter, id) WHERE reporter IS NOT NULL;
CREATE INDEX reports_unsettled ON reports (id) WHERE outcome IS NULL;
CREATE INDEX reports_unerased ON reports (created_at) WHERE reporter IS NOT NULL;

ALTER TABLE deployment ADD COLUMN report_key bytea NOT NULL DEFAULT uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid());

CREATE TABLE trusted_reporters (
    account_id bigint PRIMARY KEY REFERENCES accounts
);

-- When a report last made a link's scan due.
CREATE TABLE report_scans (
    link_id bigint PRIMARY KEY REFERENCES links,
    at      timestamptz NOT NULL
);

-- When an inbox, known by a keyed hash, was mailed about reports in the last day.
CREATE TABLE report_mailings (
    inbox   bytea PRIMARY KEY,
    sent_at timestamptz[] NOT NULL
);
