"""The desktop app. It builds everything from the components' declarations, and knows no learner by name."""
