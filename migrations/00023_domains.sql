-- +goose Up

CREATE TABLE domain_grants (
    account_id bigint  NOT NULL REFERENCES accounts,
    domain_id  integer NOT NULL REFERENCES domains,
    PRIMARY KEY (account_id, domain_id)
);
CREATE INDEX domain_grants_domain ON domain_grants (domain_id, account_id);
