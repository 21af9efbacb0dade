"""Gives a running worker the models that it started without. No request waits for them."""

import math
import threading
import time
from collections.abc import Collection
from contextlib import closing, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from phrasewalk.client import Paraphraser
from phrasewalk.errors import PhrasewalkError
from phrasewalk.models import load_models
from phrasewalk.models.background import FetchProcess
from phrasewalk.models.fetching import describe_fetch, is_fetch_running, list_fetchable
from phrasewalk.models.inventory import pin_inventory, scan_cache
from phrasewalk.web.readiness import run_warmup_queries
from phrasewalk.web.responses import log

_POLL_INTERVAL_SECONDS = 2
_FIRST_RETRY_DELAY_SECONDS = 60
_MAX_RETRY_DELAY_SECONDS = 6 * 3600


class ModelUpdater:
    """Every worker switches to new models in the cache. Only the one that holds the lock in
    `service_directory` fetches them."""

    def __init__(self, paraphraser: Paraphraser, service_directory: Path) -> None:
        self._paraphraser = paraphraser
        self._leader_lock = FileLock(service_directory / "models.lock", blocking=False)
        self._retry_time = -math.inf
        self._retry_delay_seconds = _FIRST_RETRY_DELAY_SECONDS

    def start(self) -> None:
        threading.Thread(target=self._poll_forever, daemon=True).start()

    def _poll_forever(self) -> None:
        while True:
            # Readiness reports an unavailable graph, and the next poll tries again.
            with suppress(PhrasewalkError):
                langs = list(self._paraphraser.stats().languages)
                # A fetch adds several resources, and one switch at its end covers them all.
                if not is_fetch_running():
                    self._fetch_missing_models(langs)
                    self._switch_models(langs)
            time.sleep(_POLL_INTERVAL_SECONDS)

    def _fetch_missing_models(self, langs: Collection[str]) -> None:
        if time.monotonic() < self._retry_time or not (fetchable := list_fetchable(langs)):
            return
        try:
            self._leader_lock.acquire()
        except Timeout:
            return
        log.warning("%s Requests are answered meanwhile.", describe_fetch(fetchable))
        with closing(FetchProcess(langs)) as process:
            errors = process.collect_errors()
        if errors:
            delay = self._retry_delay_seconds
            log.warning("%s The next attempt is in %d seconds.", " ".join(errors), delay)
            self._retry_time = time.monotonic() + delay
            self._retry_delay_seconds = min(4 * delay, _MAX_RETRY_DELAY_SECONDS)

    def _switch_models(self, langs: Collection[str]) -> None:
        if scan_cache() <= self._paraphraser.model_inventory or is_fetch_running():
            return
        old_names = _get_model_names(self._paraphraser, langs)
        with Paraphraser(start_server=False, cache=False) as updated:
            run_warmup_queries(updated)
        self._paraphraser.model_inventory = updated.model_inventory
        for lang, name in _get_model_names(updated, langs).items():
            if name != old_names[lang]:
                log.warning("Ranking %s with %s from now on.", lang, name)


def _get_model_names(paraphraser: Paraphraser, langs: Collection[str]) -> dict[str, str]:
    with pin_inventory(paraphraser.model_inventory):
        return {lang: load_models(lang).name for lang in langs}
