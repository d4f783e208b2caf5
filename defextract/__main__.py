from defextract.cli import main

main()
