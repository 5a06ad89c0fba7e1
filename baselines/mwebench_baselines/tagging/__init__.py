"""Apply a trained system to anyone's text: `mwebench tag`, `mwebench.load` and spaCy."""
