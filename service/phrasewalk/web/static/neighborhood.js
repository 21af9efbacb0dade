// Chooses the part of a neighborhood to draw.

const MAX_PATHS_PER_PARAPHRASE = 2;

/** Adds the strongest paths of the listed paraphrases, and puts their nodes ahead of the others. */
export function addParaphrasePaths({ nodes, edges }, paraphrases) {
  const merged = [];
  const links = new Map();
  function addNode(node) {
    const index = merged.findIndex(({ text, lang }) => text === node.text && lang === node.lang);
    return index < 0 ? merged.push(node) - 1 : index;
  }
  const addLink = (source, target, probability) => links.set(`${source} ${target}`, { source, target, probability });

  addNode(nodes[0]);
  for (const { text, explanation } of paraphrases) {
    for (const path of explanation?.paths.slice(0, MAX_PATHS_PER_PARAPHRASE) ?? []) {
      const pivot = addNode({ text: path.pivot, lang: path.lang, distance: 1 });
      addLink(0, pivot, path.to_pivot);
      addLink(pivot, addNode({ text, lang: nodes[0].lang, distance: 2 }), path.from_pivot);
    }
  }
  const mergedIndexes = nodes.map(addNode);
  for (const { source, target, probability } of edges) addLink(mergedIndexes[source], mergedIndexes[target], probability);
  return { nodes: merged, edges: [...links.values()] };
}

/** Keeps about `maxNodeCount` nodes: the first of each distance, except those unreachable from the origin. */
export function selectVisibleSubgraph({ nodes, edges }, maxNodeCount) {
  const isSelected = nodes.map((node) => {
    const ring = nodes.filter(({ distance }) => distance === node.distance);
    return ring.indexOf(node) < (ring.length * maxNodeCount) / nodes.length;
  });
  const selectedEdges = edges.filter(({ source, target }) => isSelected[source] && isSelected[target]);
  const reachable = new Set([0]);
  for (const index of reachable) {
    for (const { source, target } of selectedEdges) if (source === index) reachable.add(target);
  }
  return {
    nodes: nodes.map((node, index) => ({ ...node, index })).filter(({ index }) => reachable.has(index)),
    edges: selectedEdges.filter(({ source }) => reachable.has(source)),
  };
}
