import type Libsql from 'libsql'
import { reindex } from './reindex'

type Step = string | ((connection: Libsql.Database) => void)

/**
 * The database's version is how many of these have been applied. Never change one that has been released: add another,
 * also when stored events change their shape.
 */
export const MIGRATIONS: readonly (Step | Step[])[] = [
  `CREATE TABLE reviews (
     id TEXT PRIMARY KEY,
     started_at INTEGER NOT NULL,
     sequence INTEGER NOT NULL,
     title TEXT NOT NULL,
     summary TEXT NOT NULL,
     owner TEXT
   );
   CREATE INDEX reviews_by_time ON reviews (started_at);
   CREATE TABLE events (
     review TEXT NOT NULL REFERENCES reviews ON DELETE CASCADE,
     sequence INTEGER NOT NULL,
     at INTEGER NOT NULL,
     body TEXT NOT NULL,
     PRIMARY KEY (review, sequence)
   );
   CREATE TABLE calls (
     review TEXT NOT NULL REFERENCES reviews ON DELETE CASCADE,
     key TEXT NOT NULL,
     parsed INTEGER NOT NULL,
     completion TEXT NOT NULL,
     PRIMARY KEY (review, key)
   );
   CREATE INDEX calls_by_key ON calls (key);
   CREATE TABLE timings (
     review TEXT NOT NULL REFERENCES reviews ON DELETE CASCADE,
     model TEXT NOT NULL,
     timing TEXT NOT NULL
   );
   CREATE TABLE passages (id INTEGER PRIMARY KEY, review TEXT NOT NULL REFERENCES reviews ON DELETE CASCADE);
   CREATE INDEX passages_by_review ON passages (review);
   CREATE VIRTUAL TABLE search USING fts5 (text);
   INSERT INTO search (search, rank) VALUES ('secure-delete', 1);`,
  // Events gain deleted files, revisions, removed lines, failed stages, proofs and questions. Rechecks get a purpose of their own.
  [
    `UPDATE events SET body = json_set(body, '$.purpose', 'recheck')
   WHERE CASE WHEN body LIKE '{"type":"call-queued"%' AND json_valid(body)
     THEN body ->> '$.purpose' = 'verify' AND body ->> '$.label' IN ('recheck', 'blame') END;`,
    // Search finds any part of a word, reviews gain a project, and pastes a title.
    `DROP TABLE search;
   DELETE FROM passages;
   CREATE VIRTUAL TABLE search USING fts5 (text, tokenize = 'trigram remove_diacritics 1');
   INSERT INTO search (search, rank) VALUES ('secure-delete', 1);`,
    reindex,
  ],
]
