"""The kinds of file that hold MWEs. Each module has one `CorpusFormat`, or what they share."""
