-- +goose Up

-- Rates are in clicks an hour, as they stood at last_clicked_at. Read them through the functions below.
-- No column is indexed, so that counting rewrites no index.
ALTER TABLE click_counts
    ADD last_clicked_at timestamptz NOT NULL DEFAULT now(),
    -- When its visits last asked for a scan.
    ADD hurried_at      timestamptz NOT NULL DEFAULT '-infinity',
    ADD rate            float8      NOT NULL DEFAULT 0,
    ADD usual_rate      float8      NOT NULL DEFAULT 0;

ALTER TABLE scans
    ADD scanned_at timestamptz NOT NULL DEFAULT now(),
    -- Incomplete scans in a row.
    ADD failures   integer     NOT NULL DEFAULT 0;

-- The exponent is bounded because PostgreSQL makes underflow an error.
CREATE FUNCTION faded(rate float8, since timestamptz, seconds float8) RETURNS float8 LANGUAGE sql STABLE
    RETURN rate * exp(-least(greatest(date_part('epoch', now() - since), 0) / seconds, 50));

-- Clicks an hour, over about the last ten minutes. A link that has no row gives null.
CREATE FUNCTION click_rate(c click_counts) RETURNS float8 LANGUAGE sql STABLE
    RETURN faded(c.rate, c.last_clicked_at, 600);

-- Clicks an hour, over about the last day.
CREATE FUNCTION usual_click_rate(c click_counts) RETURNS float8 LANGUAGE sql STABLE
    RETURN faded(c.usual_rate, c.last_clicked_at, 86400);
