ALTER TABLE daily ADD COLUMN suspended INTEGER NOT NULL DEFAULT 0;
ALTER TABLE daily_by ADD COLUMN suspended INTEGER NOT NULL DEFAULT 0;

-- Each node's latest totals of a run that is over, to which late records are added.
CREATE TABLE digests (
  run_id TEXT NOT NULL,
  host TEXT NOT NULL,
  received_at INTEGER NOT NULL,
  digest BLOB NOT NULL,
  UNIQUE (run_id, host)
);
CREATE INDEX digests_received ON digests (received_at);
