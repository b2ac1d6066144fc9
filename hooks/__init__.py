"""The pre-push hook. Nothing here is public but the `reviewer hook` commands."""
