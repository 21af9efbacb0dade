CREATE CONSTRAINT phrasewalk_key IF NOT EXISTS FOR (graph:Phrasewalk) REQUIRE graph.key IS UNIQUE
