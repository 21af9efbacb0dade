// Reads and writes look up an override by its source.
CREATE INDEX phrasewalk_override_source IF NOT EXISTS FOR (o:Override) ON (o.source)
