"""Plans games for a crowd, and keeps their score. Like the judge, it is pure."""
