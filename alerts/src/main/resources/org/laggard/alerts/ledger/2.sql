ALTER TABLE daily ADD COLUMN suspended INTEGER NOT NULL DEFAULT 0;
ALTER TABLE daily_by ADD COLUMN suspended INTEGER NOT NULL DEFAULT 0;

-- The key of HiddenSettings, which goes through the stored reports as part of this step.
ALTER TABLE cluster ADD COLUMN settings_key BLOB;
UPDATE cluster SET settings_key = randomblob(32);
-- 1 while the file or its log may still hold the bytes of the values that were taken out.
ALTER TABLE cluster ADD COLUMN needs_rewrite INTEGER NOT NULL DEFAULT 1;
