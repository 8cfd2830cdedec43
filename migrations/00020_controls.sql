-- +goose Up

ALTER TABLE links
    -- link.Controls. Nearly every link has none, and no query looks inside.
    ADD controls jsonb   NOT NULL DEFAULT '{}',
    ADD imported boolean NOT NULL DEFAULT false;
