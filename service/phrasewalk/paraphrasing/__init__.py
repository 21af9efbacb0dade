"""The three paraphrasing methods: best.py, htp.py and pivot.py."""
