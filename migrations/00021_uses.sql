-- +goose Up

-- How much of its click limit a link has spent. Apart from links, so that a visit waits for no edit or scan.
CREATE TABLE link_uses (
    link_id bigint PRIMARY KEY REFERENCES links (id) ON DELETE CASCADE,
    spent   bigint NOT NULL CHECK (spent >= 0)
);
