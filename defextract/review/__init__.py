"""The tutor's review: the page, and the decisions that it saves."""
