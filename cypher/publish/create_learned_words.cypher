// A retry replaces the nodes of an earlier attempt.
CALL () { MATCH (old:LearnedWords {generation: $generation}) DELETE old }
UNWIND $rows AS row
CREATE (:LearnedWords {lang: row.lang, words: row.words, generation: $generation})
