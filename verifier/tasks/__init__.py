"""What users ask for: verify, rank, explain, and run over corpora."""
