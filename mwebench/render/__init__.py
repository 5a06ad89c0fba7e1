"""Renderings of reports: for the terminal, papers, spreadsheets and programs."""
