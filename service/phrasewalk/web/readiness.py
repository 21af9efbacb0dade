"""Warms up a worker, and reports whether it is ready for requests."""

import threading
import time

from phrasewalk.client import Paraphraser
from phrasewalk.errors import PhrasewalkError, UnavailableError
from phrasewalk.web.responses import log

_RETRY_INTERVAL_SECONDS = 0.5
_WARMUP_QUERIES = {"en": ("big", "We need a big house."), "zh": ("帮助", "你能不能帮助我？")}


class Readiness:
    def __init__(self, paraphraser: Paraphraser) -> None:
        self._paraphraser = paraphraser
        self._is_warm = False

    def warm_up(self) -> None:
        """Warm up now or, if the graph is unavailable, in the background once it is available."""
        if error := self._try_warm_up():
            log.warning("Answering 503 for now. %s", error)
            threading.Thread(target=self._retry_warm_up, daemon=True).start()

    def _retry_warm_up(self) -> None:
        while self._try_warm_up():
            time.sleep(_RETRY_INTERVAL_SECONDS)
        log.warning("The graph is available now.")

    def _try_warm_up(self) -> PhrasewalkError | None:
        try:
            run_warmup_queries(self._paraphraser)
            if self._paraphraser.stats().demo:
                log.warning("Serving the demo graph, which knows only software messages.")
        except PhrasewalkError as error:
            return error
        self._is_warm = True
        return None

    def check_ready(self) -> None:
        """Raise a PhrasewalkError if a query would fail or the warm-up is incomplete."""
        self._paraphraser.stats()
        if not self._is_warm:
            raise UnavailableError("The service is warming up. Try again in a moment.")


def run_warmup_queries(paraphraser: Paraphraser) -> None:
    """Run real queries too, which open the encoders and compile the patterns and kernels."""
    paraphraser.warm_up()
    languages = paraphraser.stats().languages
    for lang, (phrase, sentence) in _WARMUP_QUERIES.items():
        if lang in languages:
            paraphraser.paraphrase(phrase, lang, context=sentence, explain=True)
            paraphraser.rewrite(sentence, lang)
