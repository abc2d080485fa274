-- Format 1 in PostgreSQL. It is released, so it never changes. 1-sqlite.sql explains the tables.

CREATE TABLE hall (
    format      BIGINT NOT NULL,
    version     BIGINT NOT NULL,
    season      BIGINT NOT NULL,
    last_player BIGINT NOT NULL,
    last_table  BIGINT NOT NULL,
    syncs       BIGINT NOT NULL
);
INSERT INTO hall (format, version, season, last_player, last_table, syncs) VALUES (1, 0, 1, 0, 0, 0);

CREATE TABLE seasons (
    id   BIGINT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE
);
INSERT INTO seasons (id, name) VALUES (1, 'first');

CREATE TABLE players (
    id      BIGINT PRIMARY KEY,
    key     TEXT NOT NULL UNIQUE,
    name    TEXT NOT NULL,
    secret  TEXT,
    creator BIGINT NOT NULL,
    version BIGINT NOT NULL
);
CREATE INDEX players_by_version ON players (version);

CREATE TABLE records (
    season      BIGINT NOT NULL,
    player      BIGINT NOT NULL,
    kind        TEXT NOT NULL,
    game        TEXT NOT NULL,
    rounds      BIGINT NOT NULL,
    wins        BIGINT NOT NULL,
    losses      BIGINT NOT NULL,
    chips       BIGINT NOT NULL,
    judged      BIGINT NOT NULL,
    recent_cost DOUBLE PRECISION NOT NULL,
    total_cost  DOUBLE PRECISION NOT NULL,
    version     BIGINT NOT NULL,
    PRIMARY KEY (season, player, kind, game)
);
CREATE INDEX records_by_version ON records (version);

CREATE TABLE journal (
    id    BIGINT PRIMARY KEY,
    batch BYTEA NOT NULL
);

CREATE TABLE tables (
    code    TEXT PRIMARY KEY,
    game    TEXT NOT NULL,
    rounds  BIGINT NOT NULL,
    seconds BIGINT NOT NULL,
    played  BIGINT NOT NULL
);

CREATE TABLE standings (
    code   TEXT NOT NULL,
    key    TEXT NOT NULL,
    kind   TEXT NOT NULL,
    name   TEXT NOT NULL,
    rounds BIGINT NOT NULL,
    wins   BIGINT NOT NULL,
    missed BIGINT NOT NULL,
    skill  DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (code, key, kind)
);

CREATE TABLE bans (
    subject TEXT PRIMARY KEY
);

CREATE TABLE chores (
    version   BIGINT PRIMARY KEY,
    unix_time BIGINT NOT NULL,
    deed      TEXT NOT NULL,
    subject   TEXT NOT NULL,
    player    BIGINT NOT NULL
);

CREATE TABLE runs (
    run   BIGINT PRIMARY KEY,
    seen  BIGINT NOT NULL,
    batch BIGINT NOT NULL
);
