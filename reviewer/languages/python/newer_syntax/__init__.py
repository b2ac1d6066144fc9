"""Syntax newer than the running interpreter, read by libcst and turned into `ast` nodes.

Only `client` and `nodes` are for the main process. The rest imports libcst and runs in `worker`.
"""
