"""Grid beside other trackers and durable engines, in one run."""
