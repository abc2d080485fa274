-- Format 3 to format 4, for both databases.

-- Finished exams, which are always the bot record's: see exams.rs.
CREATE TABLE exams (
    player   BIGINT NOT NULL,
    game     TEXT NOT NULL,
    -- In microseconds of Unix time.
    ended    BIGINT NOT NULL,
    season   BIGINT NOT NULL,
    label    TEXT NOT NULL,
    matches  BIGINT NOT NULL,
    wins     BIGINT NOT NULL,
    skill    DOUBLE PRECISION,
    -- With the label, it names the row of `code` that played. It is null if there was none.
    language TEXT,
    PRIMARY KEY (player, game, ended)
);

-- What authors have written on the page: see saved_code.rs.
CREATE TABLE code (
    player   BIGINT NOT NULL,
    game     TEXT NOT NULL,
    language TEXT NOT NULL,
    label    TEXT NOT NULL,
    -- In microseconds of Unix time.
    saved    BIGINT NOT NULL,
    result   TEXT,
    -- UTF-8, since PostgreSQL's text cannot hold every character.
    source   BYTEA NOT NULL,
    PRIMARY KEY (player, game, language, label)
);

-- The length of all the sources, so that no save has to add them up.
ALTER TABLE hall ADD COLUMN code_bytes BIGINT NOT NULL DEFAULT 0;

-- How each author's last run on the page failed, if it did.
CREATE TABLE code_faults (
    player    BIGINT PRIMARY KEY,
    unix_time BIGINT NOT NULL,
    words     TEXT NOT NULL
);

-- Links to the teacher's page that have not been used, by the SHA-256 of their key.
CREATE TABLE admin_links (
    digest  BYTEA PRIMARY KEY,
    expires BIGINT NOT NULL
);

-- A person's place among people when they last left.
ALTER TABLE activity ADD COLUMN place BIGINT;
