-- Format 1 to format 2, for both databases. Use the types that both take: BIGINT, DOUBLE PRECISION,
-- TEXT and BYTEA. `copy` and `backup` learn the tables and columns from this file.

ALTER TABLE chores RENAME TO admin_actions;
ALTER TABLE admin_actions RENAME COLUMN deed TO kind;

-- How the batch is encoded: see journal.rs.
ALTER TABLE journal ADD COLUMN encoding BIGINT NOT NULL DEFAULT 1;

-- A rating, as three sums that servers add to: see leaderboard/rating.rs.
ALTER TABLE records ADD COLUMN rated BIGINT NOT NULL DEFAULT 0;
ALTER TABLE records ADD COLUMN rating_gain BIGINT NOT NULL DEFAULT 0;
ALTER TABLE records ADD COLUMN rating_certainty BIGINT NOT NULL DEFAULT 0;
