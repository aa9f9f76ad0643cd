-- A history as version 1 wrote it. Never edit or regenerate this: every later version has to read it.
CREATE TABLE reviews (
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
INSERT INTO search (search, rank) VALUES ('secure-delete', 1);
PRAGMA user_version = 1;
INSERT INTO reviews VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 1798237270795, 55, 'total.txt', '{"id":"fb33aa2e-d58a-4848-8212-2a5a26ed2401","sequence":55,"title":"total.txt","startedAt":1798237270795,"isQueued":false,"ending":{"kind":"done"},"verdict":"CHANGES REQUESTED","canResume":false}', NULL);
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 1, 1798237270795, '{"type":"started","request":{"input":{"kind":"paste","text":"func zanzibarTotal(prices []int) int {\n\treturn prices[0] - prices[1]\n}\n","name":"total.txt"},"passes":1,"effort":"quick","revise":true,"trustModel":true,"seed":0,"cache":true}}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 2, 1798237270812, '{"type":"planned","plan":{"title":"total.txt","mode":"file","files":[{"path":"total.txt","text":"func zanzibarTotal(prices []int) int {\n\treturn prices[0] - prices[1]\n}\n","language":"text","kind":"code","domain":"general"}],"skipped":[],"project":{"root":null,"rules":[],"facts":[],"reviewers":[]},"agents":["correctness","domain"]}}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 3, 1798237270813, '{"type":"model-ready","model":{"name":"Scripted","fingerprint":"scripted","backend":"cpu","contextSize":32768,"parallel":4,"caveats":[]}}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 4, 1798237270814, '{"type":"divided","pieces":[[{"path":"total.txt","ranges":[{"line":1,"endLine":3}]}]],"leftOut":[]}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 5, 1798237270814, '{"type":"model-checked","fitness":{"kind":"trusted","reason":"The model was trusted without its check."}}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 6, 1798237270815, '{"type":"stage","pass":1,"stage":"review","status":"running"}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 7, 1798237270976, '{"type":"call-queued","call":"0f07a0cf1cd8ab3ca38727f865c0784a","pass":1,"purpose":"review","label":"correctness"}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 8, 1798237270977, '{"type":"call-progress","call":"0f07a0cf1cd8ab3ca38727f865c0784a","promptRead":1,"thought":"","answer":"{\"intent\":\"\",\"findings\":[{\"file\":\"\",\"inside\":\"\",\"quote\":\"return prices[0] - prices[1]\",\"failure\":\"Subtracts the quokka\",\"title\":\"Subtracts the quokka\",\"fix\":\"Mend it.\",\"tier\":\"BLOCKER\"}],\"summary\":\"Found 1.\"}","tokens":10}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 9, 1798237270979, '{"type":"call-ended","call":"0f07a0cf1cd8ab3ca38727f865c0784a","usage":{"promptTokens":100,"cachedTokens":60,"outputTokens":10},"thoughtCut":false,"failure":null}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 10, 1798237270980, '{"type":"call-queued","call":"7c1d4b3993641b3ead89de1f4377ea3d","pass":1,"purpose":"review","label":"domain"}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 11, 1798237270980, '{"type":"call-progress","call":"7c1d4b3993641b3ead89de1f4377ea3d","promptRead":1,"thought":"","answer":"{\"intent\":\"\",\"findings\":[{\"file\":\"\",\"inside\":\"\",\"quote\":\"return prices[0] - prices[1]\",\"failure\":\"Subtracts the quokka\",\"title\":\"Subtracts the quokka\",\"fix\":\"Mend it.\",\"tier\":\"BLOCKER\"}],\"summary\":\"Found 1.\"}","tokens":10}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 12, 1798237270980, '{"type":"call-ended","call":"7c1d4b3993641b3ead89de1f4377ea3d","usage":{"promptTokens":100,"cachedTokens":60,"outputTokens":10},"thoughtCut":false,"failure":null}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 13, 1798237270982, '{"type":"found","report":{"id":"1-correctness-1","pass":1,"agent":"correctness","tier":"BLOCKER","title":"Subtracts the quokka","file":"total.txt","lines":{"line":2,"endLine":2},"piece":0,"quote":"return prices[0] - prices[1]","description":"Subtracts the quokka","suggestion":"Mend it."}}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 14, 1798237270982, '{"type":"found","report":{"id":"1-domain-1","pass":1,"agent":"domain","tier":"BLOCKER","title":"Subtracts the quokka","file":"total.txt","lines":{"line":2,"endLine":2},"piece":0,"quote":"return prices[0] - prices[1]","description":"Subtracts the quokka","suggestion":"Mend it."}}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 15, 1798237270998, '{"type":"reviewed","pass":1,"agent":"correctness","summary":"Found 1.","failed":false}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 16, 1798237270998, '{"type":"piece-read","piece":0}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 17, 1798237270999, '{"type":"reviewed","pass":1,"agent":"domain","summary":"Found 1.","failed":false}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 18, 1798237270999, '{"type":"stage","pass":1,"stage":"review","status":"done"}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 19, 1798237270999, '{"type":"stage","pass":1,"stage":"reduce","status":"running"}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 20, 1798237271007, '{"type":"merged","finding":"1-correctness-1","duplicates":["1-domain-1"]}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 21, 1798237271007, '{"type":"stage","pass":1,"stage":"reduce","status":"done"}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 22, 1798237271007, '{"type":"stage","pass":1,"stage":"verify","status":"running"}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 23, 1798237271008, '{"type":"verifying","finding":"1-correctness-1","skeptics":3}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 24, 1798237271010, '{"type":"call-queued","call":"f0b3c6eecc2560659735c4656faaceb6","pass":1,"purpose":"verify","label":"skeptic (misread)"}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 25, 1798237271010, '{"type":"call-progress","call":"f0b3c6eecc2560659735c4656faaceb6","promptRead":1,"thought":"","answer":"{\"reason\":\"It is so.\",\"real\":true,\"confidence\":\"high\"}","tokens":10}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 26, 1798237271011, '{"type":"call-ended","call":"f0b3c6eecc2560659735c4656faaceb6","usage":{"promptTokens":100,"cachedTokens":60,"outputTokens":10},"thoughtCut":false,"failure":null}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 27, 1798237271011, '{"type":"call-queued","call":"fab73eed2554c7beb40d9a2db2c2c368","pass":1,"purpose":"verify","label":"skeptic (handled)"}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 28, 1798237271011, '{"type":"call-progress","call":"fab73eed2554c7beb40d9a2db2c2c368","promptRead":1,"thought":"","answer":"{\"reason\":\"It is so.\",\"real\":true,\"confidence\":\"high\"}","tokens":10}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 29, 1798237271011, '{"type":"call-ended","call":"fab73eed2554c7beb40d9a2db2c2c368","usage":{"promptTokens":100,"cachedTokens":60,"outputTokens":10},"thoughtCut":false,"failure":null}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 30, 1798237271012, '{"type":"call-queued","call":"dd998d8eb7715e560e472b4a5159061d","pass":1,"purpose":"verify","label":"skeptic (unreachable)"}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 31, 1798237271012, '{"type":"call-progress","call":"dd998d8eb7715e560e472b4a5159061d","promptRead":1,"thought":"","answer":"{\"reason\":\"It is so.\",\"real\":true,\"confidence\":\"high\"}","tokens":10}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 32, 1798237271012, '{"type":"voted","finding":"1-correctness-1","vote":{"angle":"misread","reason":"It is so.","real":true,"confidence":"high"}}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 33, 1798237271012, '{"type":"call-ended","call":"dd998d8eb7715e560e472b4a5159061d","usage":{"promptTokens":100,"cachedTokens":60,"outputTokens":10},"thoughtCut":false,"failure":null}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 34, 1798237271013, '{"type":"voted","finding":"1-correctness-1","vote":{"angle":"handled","reason":"It is so.","real":true,"confidence":"high"}}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 35, 1798237271013, '{"type":"voted","finding":"1-correctness-1","vote":{"angle":"unreachable","reason":"It is so.","real":true,"confidence":"high"}}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 36, 1798237271013, '{"type":"verified","finding":"1-correctness-1","verification":{"kind":"upheld"}}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 37, 1798237271014, '{"type":"stage","pass":1,"stage":"verify","status":"done"}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 38, 1798237271014, '{"type":"stage","pass":1,"stage":"revise","status":"running"}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 39, 1798237271016, '{"type":"call-queued","call":"29cbd9f4b18c670628e0ac6f52b03266","pass":1,"purpose":"revise","label":"editor"}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 40, 1798237271016, '{"type":"call-progress","call":"29cbd9f4b18c670628e0ac6f52b03266","promptRead":1,"thought":"","answer":"{\"replacements\":[{\"find\":\"prices[0] - prices[1]\",\"replace\":\"prices[0] + prices[1]\"}],\"note\":\"\"}","tokens":10}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 41, 1798237271017, '{"type":"call-ended","call":"29cbd9f4b18c670628e0ac6f52b03266","usage":{"promptTokens":100,"cachedTokens":60,"outputTokens":10},"thoughtCut":false,"failure":null}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 42, 1798237271024, '{"type":"call-queued","call":"c8974274dba8963db4d1f3267185f95f","pass":1,"purpose":"judge","label":"judge"}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 43, 1798237271024, '{"type":"call-progress","call":"c8974274dba8963db4d1f3267185f95f","promptRead":1,"thought":"","answer":"{\"reason\":\"Compared.\",\"better\":\"B\"}","tokens":10}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 44, 1798237271025, '{"type":"call-ended","call":"c8974274dba8963db4d1f3267185f95f","usage":{"promptTokens":100,"cachedTokens":60,"outputTokens":10},"thoughtCut":false,"failure":null}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 45, 1798237271025, '{"type":"call-queued","call":"cb275d8af0f48d2970c9cc04a569d9a1","pass":1,"purpose":"judge","label":"judge"}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 46, 1798237271025, '{"type":"call-progress","call":"cb275d8af0f48d2970c9cc04a569d9a1","promptRead":1,"thought":"","answer":"{\"reason\":\"Compared.\",\"better\":\"A\"}","tokens":10}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 47, 1798237271025, '{"type":"call-ended","call":"cb275d8af0f48d2970c9cc04a569d9a1","usage":{"promptTokens":100,"cachedTokens":60,"outputTokens":10},"thoughtCut":false,"failure":null}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 48, 1798237271026, '{"type":"edit-accepted","edit":{"id":"edit-1-1-correctness-1","pass":1,"file":"total.txt","findings":["1-correctness-1"],"splices":[{"from":39,"to":69,"insert":"\treturn prices[0] + prices[1]\n"}],"checks":["Matches in one place","Keeps the indentation","Leaves no placeholder","Silences no rule","Keeps its brackets matched","Preferred to the original in both orders"]},"replaces":[]}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 49, 1798237271026, '{"type":"stage","pass":1,"stage":"revise","status":"done"}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 50, 1798237271027, '{"type":"aggregated","verdict":"CHANGES REQUESTED","incomplete":[]}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 51, 1798237271028, '{"type":"call-queued","call":"b99c359ff8c872f7d8fd5bb9fba83bbd","pass":1,"purpose":"rate","label":"rater"}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 52, 1798237271029, '{"type":"call-progress","call":"b99c359ff8c872f7d8fd5bb9fba83bbd","promptRead":1,"thought":"","answer":"{\"reason\":\"Nothing is open.\",\"confidence\":\"high\"}","tokens":10}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 53, 1798237271029, '{"type":"call-ended","call":"b99c359ff8c872f7d8fd5bb9fba83bbd","usage":{"promptTokens":100,"cachedTokens":60,"outputTokens":10},"thoughtCut":false,"failure":null}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 54, 1798237271030, '{"type":"rated","rating":{"confidence":"high","reason":"Nothing is open.","evidence":["Fixed: 1 of 1 blocker or suggestion.","1 edit of the last pass had no later pass to recheck the result.","The model was trusted without its check.","The code was read, and neither parsed nor run."],"escalate":false,"opinion":{"reason":"Nothing is open.","confidence":"high"}}}');
INSERT INTO events VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 55, 1798237271030, '{"type":"ended","ending":{"kind":"done"}}');
INSERT INTO calls VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', '0f07a0cf1cd8ab3ca38727f865c0784a', 1, '{"thought":"","thoughtCut":false,"answer":"{\"intent\":\"\",\"findings\":[{\"file\":\"\",\"inside\":\"\",\"quote\":\"return prices[0] - prices[1]\",\"failure\":\"Subtracts the quokka\",\"title\":\"Subtracts the quokka\",\"fix\":\"Mend it.\",\"tier\":\"BLOCKER\"}],\"summary\":\"Found 1.\"}","ending":"complete","usage":{"promptTokens":100,"cachedTokens":60,"outputTokens":10}}');
INSERT INTO calls VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', '7c1d4b3993641b3ead89de1f4377ea3d', 1, '{"thought":"","thoughtCut":false,"answer":"{\"intent\":\"\",\"findings\":[{\"file\":\"\",\"inside\":\"\",\"quote\":\"return prices[0] - prices[1]\",\"failure\":\"Subtracts the quokka\",\"title\":\"Subtracts the quokka\",\"fix\":\"Mend it.\",\"tier\":\"BLOCKER\"}],\"summary\":\"Found 1.\"}","ending":"complete","usage":{"promptTokens":100,"cachedTokens":60,"outputTokens":10}}');
INSERT INTO calls VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 'f0b3c6eecc2560659735c4656faaceb6', 1, '{"thought":"","thoughtCut":false,"answer":"{\"reason\":\"It is so.\",\"real\":true,\"confidence\":\"high\"}","ending":"complete","usage":{"promptTokens":100,"cachedTokens":60,"outputTokens":10}}');
INSERT INTO calls VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 'fab73eed2554c7beb40d9a2db2c2c368', 1, '{"thought":"","thoughtCut":false,"answer":"{\"reason\":\"It is so.\",\"real\":true,\"confidence\":\"high\"}","ending":"complete","usage":{"promptTokens":100,"cachedTokens":60,"outputTokens":10}}');
INSERT INTO calls VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 'dd998d8eb7715e560e472b4a5159061d', 1, '{"thought":"","thoughtCut":false,"answer":"{\"reason\":\"It is so.\",\"real\":true,\"confidence\":\"high\"}","ending":"complete","usage":{"promptTokens":100,"cachedTokens":60,"outputTokens":10}}');
INSERT INTO calls VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', '29cbd9f4b18c670628e0ac6f52b03266', 1, '{"thought":"","thoughtCut":false,"answer":"{\"replacements\":[{\"find\":\"prices[0] - prices[1]\",\"replace\":\"prices[0] + prices[1]\"}],\"note\":\"\"}","ending":"complete","usage":{"promptTokens":100,"cachedTokens":60,"outputTokens":10}}');
INSERT INTO calls VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 'c8974274dba8963db4d1f3267185f95f', 1, '{"thought":"","thoughtCut":false,"answer":"{\"reason\":\"Compared.\",\"better\":\"B\"}","ending":"complete","usage":{"promptTokens":100,"cachedTokens":60,"outputTokens":10}}');
INSERT INTO calls VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 'cb275d8af0f48d2970c9cc04a569d9a1', 1, '{"thought":"","thoughtCut":false,"answer":"{\"reason\":\"Compared.\",\"better\":\"A\"}","ending":"complete","usage":{"promptTokens":100,"cachedTokens":60,"outputTokens":10}}');
INSERT INTO calls VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 'b99c359ff8c872f7d8fd5bb9fba83bbd', 1, '{"thought":"","thoughtCut":false,"answer":"{\"reason\":\"Nothing is open.\",\"confidence\":\"high\"}","ending":"complete","usage":{"promptTokens":100,"cachedTokens":60,"outputTokens":10}}');
INSERT INTO timings VALUES ('fb33aa2e-d58a-4848-8212-2a5a26ed2401', 'scripted', '{"promptTokens":360,"readingMs":2,"outputTokens":90,"writingMs":5}');
INSERT INTO passages VALUES (1, 'fb33aa2e-d58a-4848-8212-2a5a26ed2401');
INSERT INTO passages VALUES (2, 'fb33aa2e-d58a-4848-8212-2a5a26ed2401');
INSERT INTO passages VALUES (3, 'fb33aa2e-d58a-4848-8212-2a5a26ed2401');
INSERT INTO passages VALUES (4, 'fb33aa2e-d58a-4848-8212-2a5a26ed2401');
INSERT INTO search (rowid, text) VALUES (1, 'total.txt');
INSERT INTO search (rowid, text) VALUES (2, 'total.txt
func zanzibarTotal(prices []int) int {
	return prices[0] - prices[1]
}
');
INSERT INTO search (rowid, text) VALUES (3, 'Subtracts the quokka
Subtracts the quokka
Mend it.');
INSERT INTO search (rowid, text) VALUES (4, 'Subtracts the quokka
Subtracts the quokka
Mend it.');
