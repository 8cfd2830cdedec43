-- +goose Up

-- Where each link was created from. It is apart from the link and the audit log, so that it can be forgotten.
CREATE TABLE link_origins (
    link_id bigint PRIMARY KEY,
    network cidr        NOT NULL,
    at      timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX link_origins_network ON link_origins (network, link_id);
CREATE INDEX link_origins_at ON link_origins (at);

-- What staff tell each other about a link. A note outlasts the case in which it was written.
CREATE TABLE notes (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    link_id    bigint      NOT NULL REFERENCES links,
    case_id    bigint      NOT NULL,
    author_id  bigint      NOT NULL REFERENCES accounts,
    created_at timestamptz NOT NULL,
    text       text        NOT NULL
);
CREATE INDEX notes_link ON notes (link_id, id);
