UNWIND range(0, size($id) - 1) AS i
CREATE (phrase:Phrase {
  name: $name[i], lang: $lang[i], count: $count[i], id: $id[i] + $generation, generation: $generation,
  edges: $edges[i], more_edges: $more_edges[i], features: $features[i], contexts: $contexts[i]
})
RETURN collect(elementId(phrase)) AS element_ids
