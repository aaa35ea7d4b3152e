"""Splits, metrics, the runner, statistics and tuning."""
