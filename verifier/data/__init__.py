"""Problems made ready for a method: screening, labelled corpora and folds."""
