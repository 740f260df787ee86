"""What naive Bayes and the leaves of trees remember about each input, class by class."""
