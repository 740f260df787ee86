"""From results to tables, statistics and figures. Nothing here needs a screen."""
