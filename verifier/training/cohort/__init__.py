"""Learn the default method's bundled parameters from many kinds of text. docs/cohort.md explains it."""
