"""The two papers, each reproduced by one command. docs/studies.md has the findings."""
