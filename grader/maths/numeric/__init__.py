"""Evaluating formulas at probes, which can refute an answer."""
