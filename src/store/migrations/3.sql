-- Format 2 to format 3, for both databases.

-- What each version of a record has played: see tallies.rs, and play/versions/tally.rs for the tally.
CREATE TABLE versions (
    player BIGINT NOT NULL,
    kind   TEXT NOT NULL,
    game   TEXT NOT NULL,
    label  TEXT NOT NULL,
    ended  BIGINT NOT NULL,
    tally  BYTEA NOT NULL,
    PRIMARY KEY (player, kind, game, label)
);

-- The batch's tallies, which are not in `versions` yet.
ALTER TABLE journal ADD COLUMN tallies BYTEA;

-- The same number for those who were last on one class list. See player/roster/import.rs.
ALTER TABLE listed ADD COLUMN class BIGINT NOT NULL DEFAULT 0;

-- Whether a person wants colour in a terminal. It is null until they have been offered it.
ALTER TABLE activity ADD COLUMN color BIGINT;
