-- Times are milliseconds since 1970, and days are days since then, in UTC.
-- Blobs are Avro single objects, which name the schema they were written with.

CREATE TABLE offsets (
  topic_id TEXT NOT NULL,
  partition_number INTEGER NOT NULL,
  next_offset INTEGER NOT NULL,
  PRIMARY KEY (topic_id, partition_number)
) WITHOUT ROWID;

-- One row. Runs that ended before expired_before have been counted and deleted.
CREATE TABLE cluster (
  expired_before INTEGER NOT NULL,
  fleet_snapshot BLOB
);
INSERT INTO cluster VALUES (0, NULL);

-- What runs are found and sorted by.
CREATE TABLE runs (
  id INTEGER PRIMARY KEY,
  run_id TEXT NOT NULL UNIQUE,
  active INTEGER NOT NULL,
  job TEXT NOT NULL,
  job_id TEXT NOT NULL,
  user TEXT NOT NULL,
  account TEXT,
  partition_name TEXT,
  application TEXT,
  ranks INTEGER,
  cores INTEGER NOT NULL,
  recent_efficiency REAL,
  started_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  received_at INTEGER NOT NULL,
  finding_kinds INTEGER NOT NULL,
  badness INTEGER NOT NULL
);
-- Active runs are few and rewritten every interval, so they stay out of the large indexes.
CREATE INDEX runs_active ON runs (active) WHERE active = 1;
CREATE INDEX runs_worst ON runs (badness, updated_at, started_at, finding_kinds) WHERE active = 0;
CREATE INDEX runs_newest ON runs (started_at, updated_at, finding_kinds) WHERE active = 0;
CREATE INDEX runs_user
  ON runs (user, badness, updated_at, started_at, finding_kinds, application) WHERE active = 0;
CREATE INDEX runs_account
  ON runs (account, badness, updated_at, started_at, finding_kinds) WHERE active = 0;
CREATE INDEX runs_application
  ON runs (application, badness, updated_at, started_at, finding_kinds) WHERE active = 0;
CREATE INDEX runs_partition
  ON runs (partition_name, badness, updated_at, started_at, finding_kinds) WHERE active = 0;

-- counted holds what the run has added to the counters so far.
CREATE TABLE reports (
  run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
  counted BLOB NOT NULL,
  snapshot BLOB NOT NULL
);

CREATE TABLE aliases (
  run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  alias TEXT NOT NULL,
  started_at INTEGER NOT NULL,
  PRIMARY KEY (run, alias)
) WITHOUT ROWID;
CREATE INDEX aliases_latest ON aliases (alias, started_at);

CREATE TABLE run_hosts (
  run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  host TEXT NOT NULL,
  PRIMARY KEY (run, host)
) WITHOUT ROWID;
CREATE INDEX run_hosts_host ON run_hosts (host);

-- Keyed by run_id, as a node's ranks may arrive before their run does.
CREATE TABLE details (
  run_id TEXT NOT NULL,
  host TEXT NOT NULL,
  agent_start INTEGER NOT NULL,
  sequence INTEGER NOT NULL,
  received_at INTEGER NOT NULL,
  first_rank INTEGER NOT NULL,
  last_rank INTEGER NOT NULL,
  ranks INTEGER NOT NULL,
  ended_ranks INTEGER NOT NULL,
  detail BLOB NOT NULL,
  UNIQUE (run_id, host)
);
CREATE INDEX details_received ON details (received_at);

-- run is null for a finding that spans jobs.
CREATE TABLE findings (
  id INTEGER PRIMARY KEY,
  run INTEGER REFERENCES runs ON DELETE CASCADE,
  finding_id TEXT NOT NULL,
  severity TEXT NOT NULL,
  resolved_at INTEGER,
  finding BLOB NOT NULL
);
CREATE INDEX findings_run ON findings (run, finding_id);
CREATE INDEX findings_open ON findings (severity) WHERE resolved_at IS NULL;

CREATE TABLE finding_hosts (
  finding INTEGER NOT NULL REFERENCES findings ON DELETE CASCADE,
  host TEXT NOT NULL,
  PRIMARY KEY (finding, host)
) WITHOUT ROWID;
CREATE INDEX finding_hosts_host ON finding_hosts (host);

CREATE TABLE nodes (
  host TEXT PRIMARY KEY,
  heard_at INTEGER NOT NULL,
  dropped_at INTEGER NOT NULL,
  silent_after INTEGER NOT NULL,
  leaving INTEGER NOT NULL,
  cores INTEGER NOT NULL,
  observed_cores INTEGER NOT NULL,
  heard BLOB NOT NULL
) WITHOUT ROWID;

CREATE TABLE drained (host TEXT PRIMARY KEY) WITHOUT ROWID;

-- In core-milliseconds, so that adding and taking away is exact. An unknown name is ''.
CREATE TABLE daily (
  day INTEGER NOT NULL,
  partition_name TEXT NOT NULL,
  account TEXT NOT NULL,
  application TEXT NOT NULL,
  user TEXT NOT NULL,
  runs INTEGER NOT NULL,
  useful INTEGER NOT NULL,
  imbalance INTEGER NOT NULL,
  communication INTEGER NOT NULL,
  startup INTEGER NOT NULL,
  stall INTEGER NOT NULL,
  io INTEGER NOT NULL,
  PRIMARY KEY (day, partition_name, account, application, user)
) WITHOUT ROWID;

-- The same again by one of its four names at a time, which is far less to add up.
CREATE TABLE daily_by (
  dimension TEXT NOT NULL,
  name TEXT NOT NULL,
  day INTEGER NOT NULL,
  runs INTEGER NOT NULL,
  useful INTEGER NOT NULL,
  imbalance INTEGER NOT NULL,
  communication INTEGER NOT NULL,
  startup INTEGER NOT NULL,
  stall INTEGER NOT NULL,
  io INTEGER NOT NULL,
  PRIMARY KEY (dimension, name, day)
) WITHOUT ROWID;

CREATE TABLE daily_nodes (
  day INTEGER PRIMARY KEY,
  offered INTEGER NOT NULL,
  busy INTEGER NOT NULL
);

CREATE TABLE admitted_labels (
  label TEXT NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (label, value)
) WITHOUT ROWID;

-- labels holds the values, with a tab between them.
CREATE TABLE counters (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  labels TEXT NOT NULL,
  value REAL NOT NULL,
  UNIQUE (name, labels)
);
