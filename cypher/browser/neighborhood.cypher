// A phrase's neighborhood: at each step, the edges to new phrases that a walk most likely takes.
// Odd steps go to translations, and even steps return to paraphrases.
WITH "give up" AS phrase, "en" AS lang, 2 AS depth
MATCH (graph:Phrasewalk)
MATCH (start:Phrase {name: phrase})
WHERE start.lang = lang AND start.generation = graph.generation
WITH reduce(
  hops = [{step: 0, node: start, p: 1.0, route: []}], step IN range(1, depth) | hops + COLLECT {
    UNWIND [hop IN hops WHERE hop.step = step - 1 | hop.node] AS a
    WITH DISTINCT a
    WITH a, [hop IN hops WHERE hop.node = a] AS arrivals
    WITH a, reduce(mass = 0.0, arrival IN arrivals | mass + arrival.p) AS mass, arrivals[0].route AS route
    MATCH (a)-[edge:ALIGNS]-(b)
    WITH b, edge, route,
      mass * CASE startNode(edge) WHEN a THEN edge.forward ELSE edge.backward END AS p
    ORDER BY p DESC LIMIT 1000
    WHERE (b.lang = lang) = (step % 2 = 0) AND none(hop IN hops WHERE hop.node = b)
    RETURN {step: step, node: b, edge: edge, p: p, route: route + b.id} ORDER BY p DESC, b.name
  }[..CASE step WHEN 1 THEN 8 ELSE 18 END]
) AS hops
// Browser avoids edge crossings if given only the likeliest edge to each phrase, in branch order.
UNWIND hops AS hop
WITH hop.node AS phrase, head(collect(hop)) AS best
ORDER BY best.route
RETURN collect(phrase) AS phrases, collect(best.edge) AS alignments
