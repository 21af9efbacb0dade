"""The Python API, which the CLI and the web service wrap."""

import os
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import batched
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack, overload

from phrasewalk.errors import InputError
from phrasewalk.models.inventory import pin_inventory, scan_cache, select_models
from phrasewalk.options import (
    NeighborhoodOptions,
    ParaphraseKeywords,
    ParaphraseOptions,
    Query,
    RewriteKeywords,
    RewriteOptions,
    Sentence,
)
from phrasewalk.results import NeighborhoodAnswer, ParaphraseAnswer, RewriteAnswer, Stats
from phrasewalk.settings import Address, get_home_directory

if TYPE_CHECKING:
    from phrasewalk.graph.snapshot import Snapshot

# The result cache holds this many paraphrases and rewrites, of about 200 bytes each.
_RESULT_CACHE_SIZE = 100_000


class Paraphraser:
    """Answers from the graph in Neo4j. Threads can share one, and a forked process reconnects.

    It connects on first use: to `address`, else to NEO4J_URI, else to the local server of `home`,
    which it starts unless `start_server` is false. If Neo4j does not respond for `timeout`
    seconds, a call raises `UnavailableError`, and later calls work again once Neo4j does.

    It uses the models that were cached when it was created, and never downloads one.
    """

    def __init__(
        self,
        address: Address | None = None,
        *,
        home: str | os.PathLike[str] | None = None,
        start_server: bool = True,
        cache: bool = True,
        timeout: float = 2.4,
    ) -> None:
        # Importing this module loads neither the driver nor NumPy, which keeps --help fast.
        from cachetools import LRUCache

        from phrasewalk import dispatch
        from phrasewalk.graph.database import find_address
        from phrasewalk.graph.reader import GraphReader

        home_directory = Path(home).expanduser().resolve() if home else get_home_directory()
        resolve_address = partial(find_address, home_directory, start=start_server)
        self._dispatch = dispatch
        self._reader = GraphReader(
            (lambda: address) if address else resolve_address, cache=cache, timeout=timeout
        )
        self._result_cache: LRUCache[Any, Any] | None
        self._result_cache = LRUCache(_RESULT_CACHE_SIZE, _estimate_cache_size) if cache else None
        self._lock = threading.Lock()
        self.model_inventory = scan_cache()

    def paraphrase(
        self,
        phrase: str,
        lang: str,
        *,
        context: str | None = None,
        **options: Unpack[ParaphraseKeywords],
    ) -> ParaphraseAnswer:
        """Return a phrase's paraphrases, best first. An unknown phrase has none."""
        return _unwrap_single(self.paraphrase_many([Query(phrase, context)], lang, **options))

    def paraphrase_many(
        self, phrases: Iterable[str | Query], lang: str, **options: Unpack[ParaphraseKeywords]
    ) -> list[ParaphraseAnswer | InputError]:
        """Answer phrases in order, sharing fetches. An invalid one gets an InputError."""
        return self.answer_batch(phrases, ParaphraseOptions.from_mapping({"lang": lang, **options}))

    def rewrite(
        self,
        sentence: str,
        lang: str,
        *,
        spans: Iterable[tuple[int, int]] = (),
        **options: Unpack[RewriteKeywords],
    ) -> RewriteAnswer:
        """Return sentences that mean the same, best first. `spans` may move but never change."""
        return _unwrap_single(
            self.rewrite_many([Sentence(sentence, tuple(spans))], lang, **options)
        )

    def rewrite_many(
        self, sentences: Iterable[str | Sentence], lang: str, **options: Unpack[RewriteKeywords]
    ) -> list[RewriteAnswer | InputError]:
        """Rewrite sentences in order. An invalid one gets an InputError."""
        return self.answer_batch(sentences, RewriteOptions.from_mapping({"lang": lang, **options}))

    @overload
    def answer_batch(
        self, items: Iterable[str | Query], options: ParaphraseOptions
    ) -> list[ParaphraseAnswer | InputError]: ...

    @overload
    def answer_batch(
        self, items: Iterable[str | Sentence], options: RewriteOptions
    ) -> list[RewriteAnswer | InputError]: ...

    def answer_batch(self, items: Iterable[Any], options: Any) -> list[Any]:
        """Answer a batch from one generation of the graph, with validated `options`."""
        if isinstance(items, str):
            raise InputError("A batch is a list of strings, not one string. Put it in a list.")
        item_type = Query if isinstance(options, ParaphraseOptions) else Sentence
        validated_items: list[Any] = []
        for item in items:
            try:
                validated_items.append(
                    (item if isinstance(item, item_type) else item_type(item)).validate()
                )
            except InputError as error:
                validated_items.append(error)
        return self.run_on_snapshot(partial(self._answer_items, validated_items, options))

    def _answer_items(self, items: list[Any], options: Any, snapshot: Snapshot) -> list[Any]:
        if (stored_lang := snapshot.state.resolve_language(options.lang)) != options.lang:
            options = replace(options, lang=stored_lang)
        # Cache keys include the graph and the models, so stale answers are evicted by LRU order.
        scope = (snapshot.version, options, select_models(options.lang))
        answers: dict[Any, Any] = {item: item for item in items if isinstance(item, InputError)}
        if self._result_cache is not None:
            with self._lock:
                answers |= {i: hit for i in items if (hit := self._result_cache.get((scope, i)))}
        uncached_items = [item for item in dict.fromkeys(items) if item not in answers]
        is_paraphrase_batch = isinstance(options, ParaphraseOptions)
        process_batch: Callable[..., list[Any]]
        process_batch = (
            self._dispatch.paraphrase_batch if is_paraphrase_batch else self._dispatch.rewrite_batch
        )
        # A batch's neighborhoods are in memory together, so its size is limited.
        for batch in map(list, batched(uncached_items, options.max_batch_size, strict=False)):
            for item, answer in zip(batch, process_batch(snapshot, batch, options), strict=True):
                answers[item] = answer
                if self._result_cache is not None and not isinstance(answer, InputError):
                    with self._lock:
                        self._result_cache[scope, item] = answer
        return [answers[item] for item in items]

    def neighborhood(self, phrase: str, lang: str, *, depth: int = 2) -> NeighborhoodAnswer:
        """Return the few dozen most probable phrases within `depth` edges, for drawing."""
        options = NeighborhoodOptions(lang=lang, depth=depth)
        Query(phrase).validate()
        get_neighborhood = partial(self._dispatch.get_neighborhood, phrase=phrase, options=options)
        answer: NeighborhoodAnswer = self.run_on_snapshot(get_neighborhood)
        return answer

    def stats(self) -> Stats:
        """Return the size and the languages of the live graph."""
        return self.run_on_snapshot(self._dispatch.get_stats)

    def warm_up(self) -> None:
        """Load models and compile kernels now, so that the first requests are fast."""
        self.run_on_snapshot(self._dispatch.warm_up)

    def run_on_snapshot[T](self, callback: Callable[[Snapshot], T]) -> T:
        """Call `callback` with a snapshot. Retry if a load deletes its generation meanwhile."""
        with pin_inventory(self.model_inventory):
            return self._reader.run_on_snapshot(callback)

    def close(self) -> None:
        self._reader.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()


def _unwrap_single[T](answers: Sequence[T | InputError]) -> T:
    if isinstance(answers[0], InputError):
        raise answers[0]
    return answers[0]


def _estimate_cache_size(answer: ParaphraseAnswer | RewriteAnswer) -> int:
    if isinstance(answer, RewriteAnswer):
        return (4 + len(answer.sentence) // 50) * (1 + len(answer.rewrites))
    explanation_count = sum(paraphrase.explanation is not None for paraphrase in answer.paraphrases)
    return 3 + len(answer.context or "") // 50 + len(answer.paraphrases) + 12 * explanation_count
