"""The self-check service: a page and a JSON API that keep no state and serve no key."""
