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

-- A heartbeat up to heard_at, which a replay brings again, does not bring the host back.
CREATE TABLE retired (host TEXT PRIMARY KEY, heard_at INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE node_changes (
  id INTEGER PRIMARY KEY,
  host TEXT NOT NULL,
  made_at INTEGER NOT NULL,
  what TEXT NOT NULL,
  made_by TEXT NOT NULL
);
CREATE INDEX node_changes_host ON node_changes (host);

-- So that a search within a user's share reads no rows.
DROP INDEX runs_user;
CREATE INDEX runs_user
  ON runs (user, badness, updated_at, started_at, finding_kinds, application, account, job) WHERE active = 0;
DROP INDEX runs_account;
CREATE INDEX runs_account
  ON runs (account, badness, updated_at, started_at, finding_kinds, job) WHERE active = 0;

CREATE INDEX daily_user ON daily (user, day);

-- Null for a run of release 0.1.0.
ALTER TABLE runs ADD COLUMN wall_millis INTEGER;

-- Runs that Slurm's accounting is yet to be asked about.
CREATE TABLE slurm_questions (
  run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
  due_at INTEGER NOT NULL
);
CREATE INDEX slurm_questions_due ON slurm_questions (due_at);

-- What owners have been told. job is a job array, a job or a run.
CREATE TABLE warnings (
  channel TEXT NOT NULL,
  user TEXT NOT NULL,
  job TEXT NOT NULL,
  kind TEXT NOT NULL,
  sent_at INTEGER NOT NULL,
  PRIMARY KEY (channel, user, job, kind)
) WITHOUT ROWID;
