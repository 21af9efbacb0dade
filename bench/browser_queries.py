"""Time Neo4j Browser's predefined queries on the current graph, for low- and high-degree phrases.

Usage: python bench/browser_queries.py --lang en "give up" the
"""

import argparse
import time

from phrasewalk.graph.database import Database, find_address
from phrasewalk.local_neo4j.browser import fill_browser_query


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lang", required=True)
    parser.add_argument("--other", default="a", help="the second phrase of the pivots query")
    parser.add_argument("phrases", nargs="+")
    arguments = parser.parse_args()
    cases = [("neighborhood", {"depth": depth}) for depth in (2, 6)]
    cases += [("pivots", {"other": arguments.other}), ("features", {})]
    runs = [
        (name, {"phrase": phrase, **values})
        for phrase in arguments.phrases
        for name, values in cases
    ]
    with Database(find_address()) as database:
        for name, values in [*runs, ("patterns", {})]:
            query = fill_browser_query(name, lang=arguments.lang, **values)
            times_ms = []
            for _ in range(3):
                start = time.perf_counter()
                database.driver.execute_query(query)
                times_ms.append(1000 * (time.perf_counter() - start))
            print(
                f"{name} {values}: first {times_ms[0]:.0f} ms, repeated {min(times_ms[1:]):.0f} ms"
            )


if __name__ == "__main__":
    main()
