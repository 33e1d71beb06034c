ALTER TABLE daily ADD COLUMN suspended INTEGER NOT NULL DEFAULT 0;
ALTER TABLE daily_by ADD COLUMN suspended INTEGER NOT NULL DEFAULT 0;

-- The key of HiddenSettings, which goes through the stored reports as part of this step.
ALTER TABLE cluster ADD COLUMN settings_key BLOB;
UPDATE cluster SET settings_key = randomblob(32);
-- 1 while the file or its log may still hold the bytes of the values that were taken out.
ALTER TABLE cluster ADD COLUMN needs_rewrite INTEGER NOT NULL DEFAULT 1;

-- Each node's latest totals of a run that is over, to which late records are added.
CREATE TABLE digests (
  run_id TEXT NOT NULL,
  host TEXT NOT NULL,
  received_at INTEGER NOT NULL,
  digest BLOB NOT NULL,
  UNIQUE (run_id, host)
);
CREATE INDEX digests_received ON digests (received_at);
