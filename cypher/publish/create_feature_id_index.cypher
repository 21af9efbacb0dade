CREATE INDEX phrasewalk_feature_id IF NOT EXISTS FOR (feature:Feature) ON (feature.id)
