from mwebench.cli.main import main

main()
