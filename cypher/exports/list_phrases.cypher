// The phrases of $lang with a count of at least $min_count, by descending count.
MATCH (phrase:Phrase {lang: $lang})
WHERE phrase.generation = $generation AND phrase.count >= $min_count
WITH phrase.name AS name, phrase.count AS count
ORDER BY count DESC, name
RETURN collect(name) AS names
