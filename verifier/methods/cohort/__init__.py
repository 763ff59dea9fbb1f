"""The default method: similarity of style, judged against other people's texts."""
