CREATE INDEX phrasewalk_phrase_id IF NOT EXISTS FOR (phrase:Phrase) ON (phrase.id)
