"""The command line. Commands only parse options and print."""
