from haft.client import main

main()
