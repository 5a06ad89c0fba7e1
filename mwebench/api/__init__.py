"""What `import mwebench` offers: the counterpart of the command line, for Python."""
