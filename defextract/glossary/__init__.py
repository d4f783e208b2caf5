"""From scored mentions to entries: ranking, definitions, merging, and a tutor's review."""
