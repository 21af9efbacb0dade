# Build from the repository's root: docker build -f docker/Dockerfile -t phrasewalk .
FROM python:3.14-slim AS build
WORKDIR /src
COPY pyproject.toml README.md LICENSE ./
COPY cypher cypher
COPY loaders loaders
COPY service service
RUN python -m venv /opt/phrasewalk && /opt/phrasewalk/bin/pip install --no-cache-dir .
# Leave out the libraries' own tests, NLTK (only TextBlob's data is read), and Arrow's clients for
# networks and clouds.
RUN /opt/phrasewalk/bin/pip uninstall --yes nltk \
    && cd /opt/phrasewalk/lib/python3*/site-packages \
    && rm -r pyarrow/include pyarrow/tests numba/tests numpy/*/tests \
        pyarrow/libarrow*_flight.so* pyarrow/libarrow_s3.so* pyarrow/libarrow_gcs.so* \
        pyarrow/libarrow_azure.so*

FROM python:3.14-slim
# A named volume takes its owner from the directory that it is mounted on.
RUN useradd --uid 10001 --no-create-home --home-dir /cache phrasewalk \
    && install -d -o phrasewalk -g phrasewalk /data /cache
COPY --from=build /opt/phrasewalk /opt/phrasewalk
# The code is read-only, so models and compiled kernels go to /cache.
ENV PATH=/opt/phrasewalk/bin:$PATH \
    PHRASEWALK_HOME=/data \
    XDG_CACHE_HOME=/cache \
    NUMBA_CACHE_DIR=/cache/numba \
    PHRASEWALK_HOST=0.0.0.0 \
    PHRASEWALK_PORT=8000
USER 10001
WORKDIR /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=5s --start-period=120s \
    CMD ["python", "-c", "import os, http.client as h; c = h.HTTPConnection('127.0.0.1', int(os.environ['PHRASEWALK_PORT'])); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["phrasewalk"]
CMD ["serve"]
