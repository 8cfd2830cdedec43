-- +goose Up

-- An account has a row here once it has a password.
CREATE TABLE credentials (
    account_id     bigint PRIMARY KEY REFERENCES accounts,
    password_hash  text    NOT NULL,
    -- Empty without a second factor.
    totp_secret    text    NOT NULL,
    -- The time step of the last code that was accepted. Only later ones are.
    totp_step      bigint  NOT NULL,
    -- The SHA-256 of each recovery code that is still unused.
    recovery_codes bytea[] NOT NULL
);

CREATE TABLE sessions (
    token_hash  bytea PRIMARY KEY,
    account_id  bigint      NOT NULL REFERENCES accounts,
    -- The password was right, and the second factor is still to come.
    awaits_code boolean     NOT NULL,
    expires_at  timestamptz NOT NULL
);
CREATE INDEX sessions_account ON sessions (account_id);
CREATE INDEX sessions_expiry ON sessions (expires_at);

-- One-time links that set a password.
CREATE TABLE password_tokens (
    token_hash bytea PRIMARY KEY,
    -- NULL for a sign-up, whose account is made when the link is used.
    account_id bigint REFERENCES accounts,
    email      text        NOT NULL,
    expires_at timestamptz NOT NULL
);
CREATE INDEX password_tokens_email ON password_tokens (email);
CREATE INDEX password_tokens_expiry ON password_tokens (expires_at);
