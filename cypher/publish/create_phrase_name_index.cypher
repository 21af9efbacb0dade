CREATE INDEX phrasewalk_phrase_name IF NOT EXISTS FOR (phrase:Phrase) ON (phrase.name)
