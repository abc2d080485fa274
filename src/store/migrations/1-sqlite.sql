-- Format 1 in SQLite. It is released, so it never changes.

PRAGMA application_id = 0x44696365;

-- One row. Every change that a server must follow raises `version`, and stamps its rows with it.
CREATE TABLE hall (
    format      BIGINT NOT NULL,
    version     BIGINT NOT NULL,
    season      BIGINT NOT NULL,
    -- Ids come from here and not from the largest in use, so that none is ever reused.
    last_player BIGINT NOT NULL,
    last_table  BIGINT NOT NULL,
    -- Only so that a sync has something to write.
    syncs       BIGINT NOT NULL
);
INSERT INTO hall (format, version, season, last_player, last_table, syncs) VALUES (1, 0, 1, 0, 0, 0);

CREATE TABLE seasons (
    id   INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE
);
INSERT INTO seasons (id, name) VALUES (1, 'first');

CREATE TABLE players (
    id      INTEGER PRIMARY KEY,
    key     TEXT NOT NULL UNIQUE,
    name    TEXT NOT NULL,
    secret  TEXT,
    -- The server run that stored the name. Only that run may lock it while it is open.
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
    -- 0 where one server is alone with the database, since nobody then follows records.
    version     BIGINT NOT NULL,
    PRIMARY KEY (season, player, kind, game)
) WITHOUT ROWID;

-- Committed rounds of the present season that are not in `records` yet.
CREATE TABLE journal (
    id    INTEGER PRIMARY KEY,
    batch BLOB NOT NULL
);

-- Tables that have ended.
CREATE TABLE tables (
    code    TEXT PRIMARY KEY,
    game    TEXT NOT NULL,
    rounds  BIGINT NOT NULL,
    seconds BIGINT NOT NULL,
    played  BIGINT NOT NULL
);

-- By name and not by id: a seat that missed every round has no player in the store.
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

-- A name's key, or a network in CIDR form.
CREATE TABLE bans (
    subject TEXT PRIMARY KEY
);

-- All that the admin has done. Servers follow it, and it stays as a log.
CREATE TABLE chores (
    version   INTEGER PRIMARY KEY,
    unix_time BIGINT NOT NULL,
    deed      TEXT NOT NULL,
    subject   TEXT NOT NULL,
    -- 0 for none.
    player    BIGINT NOT NULL
);

-- Each run of a server: the version up to which it has acted on the admin's actions, and its last batch.
CREATE TABLE runs (
    run   INTEGER PRIMARY KEY,
    seen  BIGINT NOT NULL,
    batch BIGINT NOT NULL
);
