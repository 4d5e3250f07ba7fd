"""General causes of failure. They need no stored outputs, and fit any step of any lab."""
