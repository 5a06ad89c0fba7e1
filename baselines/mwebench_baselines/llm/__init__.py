"""The `llm` system: a prompted language model behind an OpenAI-compatible server."""
