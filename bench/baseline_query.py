"""An unoptimized phrase query: the baseline of bench/query_speed.py.

It searches level by level in Cypher, then samples a million walks twice in vectorized NumPy. It
fetches no feature nodes, so it does less work than the product.
"""

import numpy as np

from phrasewalk.lang.tokenizer import compute_phrase_id, make_phrase_key
from phrasewalk.options import PAPER_SETTINGS


def fetch_neighborhood(database, start_id):
    """Return each phrase's id and language, its targets and cumulative probabilities."""
    index_by_id, phrases, rows, frontier = {start_id: 0}, [(start_id, "")], [], [start_id]
    for level in range(PAPER_SETTINGS.depth + 1):
        records = database.read("bench/expand_frontier", ids=frontier, edges=PAPER_SETTINGS.edges)
        frontier = []
        for source, target, lang, probability in records:
            if (
                target not in index_by_id
                and level < PAPER_SETTINGS.depth
                and len(index_by_id) < PAPER_SETTINGS.max_nodes
            ):
                index_by_id[target] = len(index_by_id)
                phrases.append((target, lang))
                frontier.append(target)
            rows.append((index_by_id[source], index_by_id.get(target, -1), probability))
        if not frontier:
            break
    phrase_count = len(index_by_id)
    targets = np.repeat(
        np.arange(phrase_count, 3 * phrase_count)[:, None] % phrase_count + phrase_count,
        PAPER_SETTINGS.edges,
        axis=1,
    )
    weights, edge_counts = np.zeros(targets.shape), [0] * phrase_count
    for source, target, probability in rows:
        if target >= 0:
            targets[source, edge_counts[source]] = target
        weights[source, edge_counts[source]] = probability
        edge_counts[source] += 1
    # A dummy node returns to its phrase or loops, with equal probability.
    targets[phrase_count:, 0], weights[phrase_count:, :2] = np.arange(phrase_count), 0.5
    cumulative = np.cumsum(weights, axis=1)
    return phrases, targets, cumulative / np.maximum(cumulative[:, -1:], 1e-30)


def sample_hitting_times(targets, cumulative, rng):
    node_count, walk_count, step_count = len(targets), PAPER_SETTINGS.walks, PAPER_SETTINGS.steps
    # Adding its index to each row makes one sorted array, so one search serves all walks.
    thresholds = (cumulative + np.arange(node_count)[:, None]).ravel()
    flat_targets = targets.ravel()
    path = [np.zeros(walk_count, np.int64)]
    saved_steps = np.zeros(node_count)
    for step in range(1, step_count + 1):
        edge_indexes = np.searchsorted(thresholds, path[-1] + rng.random(walk_count), "right")
        current = flat_targets[edge_indexes]
        is_first_visit = np.logical_and.reduce([current != previous for previous in path])
        visit_counts = np.bincount(current[is_first_visit], minlength=node_count)
        saved_steps += (step_count - step) * visit_counts
        path.append(current)
    return step_count - saved_steps / walk_count


def find_paraphrases(database, snapshot, phrase, lang):
    generation = snapshot.state.generation
    start_id = compute_phrase_id(make_phrase_key(phrase, lang), lang) + generation
    phrases, targets, cumulative = fetch_neighborhood(database, start_id)
    rng = np.random.default_rng(0)
    sample_hitting_times(targets, cumulative, rng)
    times = sample_hitting_times(targets, cumulative, rng)[: len(phrases)]
    top_ids = [phrases[i][0] - generation for i in np.argsort(times) if phrases[i][1] == lang][:10]
    phrase_by_id = snapshot.fetch_phrases(top_ids)
    return [phrase_by_id[i].name for i in top_ids]
