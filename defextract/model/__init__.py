"""Weighted rules and a threshold: scoring, explaining and storing."""
