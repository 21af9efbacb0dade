// Lays out labeled boxes in a viewport. It is deterministic, so a shared URL shows the same layout.

const ITERATION_COUNT = 120;
const GAP = 7;
const AXES = [["x", "width"], ["y", "height"]];

/** Lists each pair of boxes with the length of the shortest path between them. */
function computePairDistances(boxes, links) {
  const distances = boxes.map((a) => boxes.map((b) => (a === b ? 0 : boxes.length)));
  for (const { a, b, weight } of links) {
    const [i, j] = [boxes.indexOf(a), boxes.indexOf(b)];
    distances[i][j] = distances[j][i] = 1.3 - 0.6 * weight;
  }
  for (const [k, viaRow] of distances.entries()) {
    for (const row of distances) row.forEach((length, j) => (row[j] = Math.min(length, row[k] + viaRow[j])));
  }
  return boxes.flatMap((a, i) => boxes.slice(0, i).map((b, j) => ({ a, b, targetDistance: distances[i][j] })));
}

/** Moves each pair toward its target distance, near pairs the most (stress minimization). */
function reduceStress(pairs, learningRate) {
  for (const { a, b, targetDistance } of pairs) {
    const [dx, dy] = [a.x - b.x, a.y - b.y];
    const length = Math.hypot(dx, dy) || 1;
    const step = (Math.min(1, learningRate / targetDistance ** 2) * (length - targetDistance)) / length / 2;
    a.x -= dx * step;
    a.y -= dy * step;
    b.x += dx * step;
    b.y += dy * step;
  }
}

function resolveOverlaps(pairs) {
  for (const { a, b } of pairs) {
    const [overlapX, overlapY] = AXES.map(([axis, dimension]) => (a[dimension] + b[dimension]) / 2 + GAP - Math.abs(a[axis] - b[axis]));
    if (overlapX <= 0 || overlapY <= 0) continue;
    const axis = overlapX < overlapY ? "x" : "y";
    const shift = (Math.min(overlapX, overlapY) / 2) * (a[axis] < b[axis] ? -1 : 1);
    a[axis] += shift;
    b[axis] -= shift;
  }
}

/** Centers the layout, and scales it to the viewport unless that would make a few links very long. */
function scaleToViewport(boxes, viewport) {
  for (const [axis, dimension] of AXES) {
    const coordinates = boxes.map((box) => box[axis]);
    const center = (Math.min(...coordinates) + Math.max(...coordinates)) / 2;
    const maxScales = boxes.map((box) => ((viewport[dimension] - box[dimension]) / 2 - GAP) / Math.abs(box[axis] - center));
    const scale = Math.min(viewport[dimension] / 4, ...maxScales);
    for (const box of boxes) box[axis] = (box[axis] - center) * scale;
  }
}

function clampToViewport(boxes, viewport) {
  for (const [axis, dimension] of AXES) {
    for (const box of boxes) {
      const limit = (viewport[dimension] - box[dimension]) / 2 - 1;
      box[axis] = Math.max(-limit, Math.min(limit, box[axis]));
    }
  }
}

/** Sets x and y on each box, relative to the center of `viewport`. */
export function layOutBoxes(boxes, links, viewport) {
  for (const [i, box] of boxes.entries()) {
    box.x = Math.sqrt(i) * Math.cos(i * 2.4);
    box.y = Math.sqrt(i) * Math.sin(i * 2.4);
  }
  const pairs = computePairDistances(boxes, links);
  for (let iteration = 0; iteration < ITERATION_COUNT; iteration++) reduceStress(pairs, 10 * 0.95 ** iteration);
  scaleToViewport(boxes, viewport);
  for (let iteration = 0; iteration < ITERATION_COUNT; iteration++) {
    resolveOverlaps(pairs);
    clampToViewport(boxes, viewport);
  }
}
