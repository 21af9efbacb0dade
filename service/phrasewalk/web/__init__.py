"""The HTTP service: API, web page, metrics, and the gunicorn that runs them."""
