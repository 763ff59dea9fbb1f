"""The table of methods. It imports none of them, so that `--help` does not wait for numpy."""

DEFAULT_METHOD = "cohort"
GENERAL = "general"  # the name of each method's model for any text
METHODS = {
    "cohort": "verifier.methods.cohort.scorer:CohortScorer",
    "cng": "verifier.methods.cng.ensemble:CngEnsemble",
    "svm": "verifier.methods.svm.classifier:SvmClassifier",
}
