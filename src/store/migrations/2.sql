-- Format 1 to format 2, for both databases. It is released, so it never changes.

ALTER TABLE chores RENAME TO admin_actions;
ALTER TABLE admin_actions RENAME COLUMN deed TO kind;

-- How the batch is encoded: see journal.rs.
ALTER TABLE journal ADD COLUMN encoding BIGINT NOT NULL DEFAULT 1;

-- A rating, as three sums that servers add to: see leaderboard/rating.rs.
ALTER TABLE records ADD COLUMN rated BIGINT NOT NULL DEFAULT 0;
ALTER TABLE records ADD COLUMN rating_gain BIGINT NOT NULL DEFAULT 0;
ALTER TABLE records ADD COLUMN rating_certainty BIGINT NOT NULL DEFAULT 0;

-- A seat in a tournament: see room/match_tally.rs. They are NULL at other tables.
ALTER TABLE standings ADD COLUMN number BIGINT;
ALTER TABLE standings ADD COLUMN moves BIGINT;
ALTER TABLE standings ADD COLUMN microseconds BIGINT;
ALTER TABLE standings ADD COLUMN forfeits BIGINT;
-- A list of counts, in postcard's encoding.
ALTER TABLE standings ADD COLUMN beaten BYTEA;

-- When the standings were last stored. It is 0 for a table of format 1.
ALTER TABLE tables ADD COLUMN unix_time BIGINT NOT NULL DEFAULT 0;
CREATE INDEX tables_by_time ON tables (unix_time, code);
-- The id of a late match between a tournament's leaders.
ALTER TABLE tables ADD COLUMN leaders_match BIGINT;

-- Players from a class list: see roster/student.rs. No server reads `key` or `details`.
CREATE TABLE listed (
    player  BIGINT PRIMARY KEY,
    key     TEXT NOT NULL,
    details TEXT NOT NULL
);
-- Format 1 shows them only by the run that made them. A renaming is noted as "OLD to NEW", and
-- the reader takes the first word.
INSERT INTO listed (player, key, details)
SELECT id, coalesce((
    SELECT subject FROM admin_actions WHERE kind = 'rename' AND player = id ORDER BY version LIMIT 1
), key), '[]'
FROM players WHERE creator IN (
    SELECT creator FROM players
    WHERE version IN (SELECT version FROM admin_actions WHERE kind = 'roster')
);

-- See activity.rs.
CREATE TABLE activity (
    player       BIGINT NOT NULL,
    kind         TEXT NOT NULL,
    seen         BIGINT NOT NULL,
    trouble      TEXT,
    trouble_time BIGINT,
    is_mended    BIGINT,
    PRIMARY KEY (player, kind)
);
-- Servers' answers to the admin, as JSON, until they are read.
CREATE TABLE reports (
    run     BIGINT NOT NULL,
    version BIGINT NOT NULL,
    report  TEXT NOT NULL,
    PRIMARY KEY (run, version)
);

-- Kept matches: see matches.rs, and replay/encoding.rs for the data.
CREATE TABLE matches (
    player BIGINT NOT NULL,
    kind   TEXT NOT NULL,
    game   TEXT NOT NULL,
    mode   TEXT NOT NULL,
    ended  BIGINT NOT NULL,
    id     BIGINT NOT NULL,
    data   BYTEA NOT NULL,
    PRIMARY KEY (player, kind, game, mode, ended, id)
);
CREATE INDEX matches_by_id ON matches (id);

-- The batch's matches, which are not in `matches` yet.
ALTER TABLE journal ADD COLUMN matches BYTEA;
