-- +goose Up

-- Creations and verdicts are nearly all of the log, and are found soon enough by time alone. The other
-- indexes leave them out where they can, so a verdict pays for one more entry, at the end of an index.
CREATE INDEX audit_events_at ON audit_events (at, id);
CREATE INDEX audit_events_actor ON audit_events (actor_id, at, id) WHERE actor_id IS NOT NULL;
CREATE INDEX audit_events_rare_kind ON audit_events (actor_kind, at, id) WHERE actor_kind NOT IN ('account', 'scanner');
CREATE INDEX audit_events_rare_action ON audit_events (action, at, id) WHERE action NOT IN ('link.created', 'link.judged');
CREATE INDEX audit_events_of_takedown ON audit_events (takedown_id, at, id) WHERE takedown_id IS NOT NULL;

-- The link's clicks when the restriction was made. Null where that is not known.
ALTER TABLE restrictions ADD clicks_before bigint;
CREATE INDEX restrictions_by_creation ON restrictions (created_at);
CREATE INDEX restrictions_by_lifting ON restrictions (lifted_at) WHERE lifted_at IS NOT NULL;

-- The hash prefix of each short URL, so that a changed list entry leads to the link that it may name.
CREATE TABLE short_urls (
    link_id    bigint PRIMARY KEY,
    indexed_at timestamptz NOT NULL DEFAULT now(),
    prefix     integer     NOT NULL
);
CREATE INDEX short_urls_prefix ON short_urls (prefix);
-- The default domain's host, as short_urls hashed it.
ALTER TABLE deployment ADD indexed_host text NOT NULL DEFAULT '';

-- Short URLs that are waiting to be looked up in the lists.
CREATE TABLE short_url_lookups (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    link_id bigint NOT NULL
);

-- The listings of our own URLs that stand and have been told, so that each is told once.
CREATE TABLE own_listings (
    url    text NOT NULL,
    source text NOT NULL,
    entry  text NOT NULL,
    PRIMARY KEY (url, source, entry)
);
