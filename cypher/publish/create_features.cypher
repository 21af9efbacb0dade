UNWIND range(0, size($id) - 1) AS i
CREATE (feature:Feature {
  name: $name[i], kind: $kind[i], lang: $lang[i], id: $id[i] + $generation, generation: $generation
})
RETURN collect(elementId(feature)) AS element_ids
