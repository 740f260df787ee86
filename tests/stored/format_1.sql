BEGIN TRANSACTION;
CREATE TABLE chunks (
        id INTEGER PRIMARY KEY AUTOINCREMENT, run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
        series TEXT NOT NULL, names TEXT NOT NULL, cells BLOB NOT NULL
    );
INSERT INTO "chunks" VALUES(1,1,'curve','["learning evaluation instances", "classifications correct (percent)"]',X'000000000000244000000000004049400000000000003440000000000000F87F');
CREATE TABLE reports (
        run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE, kind TEXT NOT NULL, content TEXT NOT NULL,
        PRIMARY KEY (run, kind)
    );
INSERT INTO "reports" VALUES(1,'model','["a leaf"]');
CREATE TABLE runs (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        collection TEXT NOT NULL, task TEXT NOT NULL, engine TEXT NOT NULL, family TEXT NOT NULL,
        version TEXT NOT NULL, created REAL NOT NULL, owner TEXT NOT NULL,
        name TEXT NOT NULL DEFAULT '', hidden INTEGER NOT NULL DEFAULT 0,
        state TEXT NOT NULL DEFAULT 'queued', wish TEXT NOT NULL DEFAULT 'run', message TEXT NOT NULL DEFAULT '',
        done INTEGER NOT NULL DEFAULT 0, expected INTEGER NOT NULL DEFAULT 0, speed REAL NOT NULL DEFAULT 0,
        latest TEXT NOT NULL DEFAULT '{}', revision INTEGER NOT NULL DEFAULT 0
    );
INSERT INTO "runs" VALUES(1,'app','EvaluatePrequential -i 20 -f 10','moapy','Classification','0.1.0',0.0,'00000000000000000000000000000000','mine',0,'finished','run','',20,0,0.0,'{}',2);
CREATE INDEX runs_by_collection ON runs (collection);
CREATE INDEX chunks_by_run ON chunks (run, series);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('runs',1);
INSERT INTO "sqlite_sequence" VALUES('chunks',1);
COMMIT;
PRAGMA user_version = 1;
