"""Running a shared task: hidden gold, teams, phases and final results."""
